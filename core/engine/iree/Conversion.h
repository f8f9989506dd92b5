// Pairs each flow op with the stream ops that it became.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Conversion.h"

namespace bufscope::iree {

/// `replayed` is a replay of `step`. Where it is null or differs, ops are paired by their
/// locations.
Result<Conversion> readConversion(Inquiry &inquiry, const Step &step, mlir::Operation *replayed);

} // namespace bufscope::iree
