// What all subcommands share: parse, open, run the pipeline, print, and choose the exit status.
#pragma once

#include "app/Invocation.h"

namespace bufscope {

/// `arguments` are those after the command's name.
Exit runCommand(const Command &command, const QStringList &arguments);

} // namespace bufscope
