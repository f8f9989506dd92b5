// Says what a flow op became, and whether bytes move for it.
#pragma once

#include "core/explain/Prose.h"
#include "core/model/Conversion.h"

namespace bufscope {

/// The fixed id in JSON, such as `copies`.
std::string_view motionId(Conversion::Motion motion);
/// "copies 64 B", "no bytes move".
std::string motionText(const Conversion::Entry &entry);
Prose describe(const Conversion::Entry &entry, const Run &run);

} // namespace bufscope
