// Numbers, sizes and times as people read them.
#pragma once

#include "core/model/Listing.h"
#include "core/model/Run.h"

#include <string>

namespace bufscope {

/// "1.5 MiB", "336 B", or "unknown size".
std::string sizeText(Bytes bytes);
/// "1,247".
std::string numberText(std::int64_t number);
/// "1 copy", "3 copies".
std::string counted(std::int64_t count, std::string_view one, std::string_view many);
/// "4.2 ms", "1.30 s".
std::string timeText(double seconds);
/// "+3", "-1.5 MiB"; empty for no change.
std::string changeText(std::int64_t change);
std::string sizeChangeText(std::int64_t change);
/// "2 allocs (672 B), 1 copy (336 B)". Says so when some sizes are unknown.
std::string totalsText(const Totals &totals);
/// "failed", "timed out"; empty for a step that went well.
std::string statusText(Status status);
/// What became of a step that did not finish, with the compiler's or the session's `message`.
std::string faultText(const Step &step, const std::string &message);
/// How long it took; empty if that is not known.
std::string timeText(const Step &step);
/// "failed", "not recorded", or empty.
std::string remarkText(const Step &step);
/// "step 3, one-shot-bufferize".
std::string stepText(const Step &step);
/// Which pipeline was used, and why.
std::string choiceText(const Run &run);

} // namespace bufscope
