// A listing of IR that cannot be parsed here, made from the layout of its text.
#pragma once

#include "core/engine/dumps/Scope.h"

namespace bufscope {

/// Its ops are those that start a line, and its values have no types.
Listing listText(StateId state, Scope::Text text);
Allocations allocationsInText(const Listing &listing);

/// Dumps do not say which op is which, so each gets a key from how its line reads, names apart.
/// Then diffs and the selection find it again in the next dump.
void keyByText(Listing &listing);

} // namespace bufscope
