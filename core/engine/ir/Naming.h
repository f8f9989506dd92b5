// Gives the values of any state the names that the user wrote.
#pragma once

#include "core/engine/ir/Numbering.h"
#include "core/engine/ir/SourceTable.h"

namespace bufscope {

/// A valid SSA name, with `%`, for every value. A value that stands for one of the user's has its
/// name. Any other is named for its op and its origin: `%subview.done` came from `%done`.
Table<ValueId, std::string> nameValues(const Numbering &ir, const SourceTable &source);

} // namespace bufscope
