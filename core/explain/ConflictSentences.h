// Sentences about out-of-place decisions, which several kinds of evidence share.
#pragma once

#include "core/explain/Sentences.h"

namespace bufscope {

std::string conflictCause(const OutOfPlace &facts);
/// Why it cannot be in place, as a clause: "%q would overwrite %acc, which %k reads later".
Prose conflictReason(const OutOfPlace &facts);
/// Further sentences, each after a space: that it is only conservative, and who is to blame.
Prose conflictNotes(const OutOfPlace &facts, const Run &run);
/// Fills in what an account takes from the decision behind it.
Account withDecision(Account account, const OutOfPlace &facts);

/// "%window is taken at offset %i, but %done puts it back at offset %j".
Prose describe(const Mismatch &mismatch);
Prose describe(const Blame &blame, const Run &run);
Prose passLink(StepId step, const Run &run);
/// "%mix (linalg.add)"; only the op's name and line if it has no other.
Prose withOpName(const Ref &op);

} // namespace bufscope
