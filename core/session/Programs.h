// Finds the programs of other compilers.
#pragma once

#include <QString>

namespace bufscope {

/// Looks in the folder `iree` beside that of bufscope's binary, and then on PATH. Empty if neither
/// has it.
QString findIreeProgram(const QString &name);

} // namespace bufscope
