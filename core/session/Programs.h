// Finds the programs of other compilers.
#pragma once

#include <QProcessEnvironment>

namespace bufscope {

/// The full path of the program that the user calls `name`; empty if there is none.
QString findTool(const QString &name);

/// The folder of the user's own build of IREE, from the settings; empty if none is set.
QString ireeFolder();
void setIreeFolder(const QString &folder);

/// Looks in `ireeFolder`, in the folder `iree` beside that of bufscope's binary, and then on PATH.
/// Empty if none has it.
QString findIreeProgram(const QString &name);
/// What IREE's Python script `program` needs in order to run.
QProcessEnvironment environmentFor(const QString &program);

} // namespace bufscope
