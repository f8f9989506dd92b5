// The subcommands, one file each.
#pragma once

#include "app/Invocation.h"
#include "core/explain/Findings.h"

namespace bufscope {

Command stepsCommand();
Command irCommand();
Command decisionsCommand();
Command explainCommand();
Command historyCommand();
Command memoryCommand();
Command conversionCommand();
Command exportCommand();
Command fixCommand();
Command runFunctionCommand();
Command diffCommand();
Command checkCommand();
Command reduceCommand();
/// As `explain` tells of a finding and its repeats.
std::string groupText(const Facts &facts, const Report &report, const FindingGroup &group);
/// For `run --list-devices`, which takes no file.
std::string devicesText();

} // namespace bufscope
