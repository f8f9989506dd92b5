// The subcommands for saved investigations.
#pragma once

#include "app/Invocation.h"

namespace bufscope {

Command saveCommand();
Command notesCommand();

} // namespace bufscope
