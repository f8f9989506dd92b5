// What all subcommands share: parse, open, run the pipeline, print, and choose the exit status.
#pragma once

#include "app/Invocation.h"

namespace bufscope {

/// "explain FILE".
QString usageOf(const Command &command);
/// Those that every command takes besides its own.
QList<QCommandLineOption> commonOptions();
/// `arguments` are those after the command's name.
Exit runCommand(const Command &command, const QStringList &arguments);

} // namespace bufscope
