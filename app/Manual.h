// The man page and the shell completions, made from the options that the commands really take.
#pragma once

#include "app/Invocation.h"

namespace bufscope {

inline constexpr const char *generateOption = "--generate";

/// `arguments` are those after the option: `man`, `bash`, `zsh` or `fish`.
Exit printGenerated(const QStringList &arguments, const std::vector<Command> &commands);

QString bashCompletion(const std::vector<Command> &commands);
QString zshCompletion(const std::vector<Command> &commands);
QString fishCompletion(const std::vector<Command> &commands);

/// "-o" and "--output".
QStringList flagsOf(const QCommandLineOption &option);

} // namespace bufscope
