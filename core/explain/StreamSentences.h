// Puts the reasons for IREE's copies, allocations and errors into sentences.
#pragma once

#include "core/explain/Sentences.h"

namespace bufscope {

std::string_view causeId(const StreamReason &reason);
Prose describe(const StreamReason &reason);
/// Also names the pass that added a clone.
Account accountFor(const StreamReason &reason, const Run &run);

} // namespace bufscope
