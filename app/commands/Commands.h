// The subcommands, one file each.
#pragma once

#include "app/Invocation.h"

namespace bufscope {

Command stepsCommand();
Command irCommand();
Command decisionsCommand();
Command explainCommand();
Command historyCommand();
Command memoryCommand();
Command conversionCommand();
Command exportCommand();
Command runFunctionCommand();
/// For `run --list-devices`, which takes no file.
std::string devicesText();

} // namespace bufscope
