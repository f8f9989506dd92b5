// Opens whatever the user names: MLIR, a log or a folder of dumps, or an ONNX model.
#pragma once

#include "core/session/Source.h"

namespace bufscope {

/// `-` reads standard input. It can take seconds, so the window calls it off its main thread.
Result<std::shared_ptr<const Source>> readInput(const QString &path);

} // namespace bufscope
