// The sentences of `Sentences.h` that are not about a finding's evidence.
#include "core/explain/ConflictSentences.h"
#include "core/explain/Words.h"

#include <array>

namespace bufscope {
namespace {

using Outcome = EmptyVerdict::Outcome;

Prose replacement(const EmptyVerdict &verdict) {
  if (!verdict.anchor)
    return "It was replaced by a slice of its destination";
  Prose text = say("It was replaced by the part of ", verdict.destination, " that ", verdict.anchor,
                   " writes");
  if (!verdict.chain.empty())
    text << ", by way of " << verdict.chain;
  return text;
}

std::string resultList(const std::vector<int> &results) {
  std::string text;
  for (const int result : results)
    text += (text.empty() ? "#" : ", #") + std::to_string(result);
  return text;
}

} // namespace

std::string_view outcomeId(Outcome outcome) {
  constexpr std::array ids = {"replaced",       "replaced-out-of-place",
                              "no-anchor",      "not-in-place",
                              "not-equivalent", "type-change",
                              "late-value",     "other-use",
                              "no-restrict",    "not-run",
                              "unused",         "unknown"};
  return ids.at(static_cast<std::size_t>(outcome));
}

Prose describe(const EmptyVerdict &verdict, const Run &run) {
  if (verdict.conflict)
    return say(replacement(verdict),
               ", but that slice is out of place: ", conflictReason(*verdict.conflict), ".");
  const Prose kept = say("It cannot become a part of ", verdict.destination, ": ");
  switch (verdict.outcome) {
  case Outcome::Replaced:
  case Outcome::ReplacedOutOfPlace:
    return say(replacement(verdict), ", so it needs no buffer and no copy.");
  case Outcome::NoAnchor:
    return "No insert_slice, store or materialize_in_destination takes what is computed in it, so "
           "there "
           "is no destination to use instead.";
  case Outcome::NotInPlace:
    return say(kept, "the source of ", verdict.anchor, " is not in place.");
  case Outcome::NotEquivalent:
    return say(kept, withOpName(verdict.blocker), ", on the way to ", verdict.anchor,
               ", does not give back the same whole buffer.");
  case Outcome::TypeChange:
    return say(kept, withOpName(verdict.blocker), " changes the type on the way to ",
               verdict.anchor, ".");
  case Outcome::LateValue:
    return say(kept, verdict.anchor, " needs ", verdict.blocker, ", which is defined after ",
               verdict.user, " uses ", verdict.empty, " and cannot be moved up.");
  case Outcome::OtherUse:
    return say("It stays because ", verdict.blocker, " uses it too.");
  case Outcome::NoRestrict:
    return say(kept, "that takes the 'restrict' of ", verdict.anchor,
               ", which is missing or has gone to another empty tensor.");
  case Outcome::NotRun:
    return say("It leads to ", verdict.anchor, ", but ",
               run.stepsWith(StepRole::EmptyElimination).empty()
                   ? "the pipeline has no eliminate-empty-tensors."
                   : "eliminate-empty-tensors did not run while it existed.");
  case Outcome::Unused:
    return "Nothing uses its contents.";
  case Outcome::Unknown:
    break;
  }
  return say(verdict.anchor ? say("It leads to ", verdict.anchor, ", and why") : "Why",
             " it was kept is unknown.");
}

Prose describe(const AliasChain &chain) {
  return say(chain.first, " to ", chain.last, " in @", chain.function, " form one alias chain of ",
             counted(chain.length, "value", "values"), ", with ", numberText(chain.opCount), " ",
             chain.opName,
             " ops. It is the longest, and the time for One-Shot Analysis grows much faster than "
             "such a chain.");
}

Prose describe(const Biography::Entry &entry) {
  using Kind = Biography::Entry::Kind;
  switch (entry.kind) {
  case Kind::Written:
    return say(entry.value, " is in the input, as ", entry.type);
  case Kind::Made:
    return say(withOpName(entry.value), " is made",
               entry.other ? say(" from ", withOpName(entry.other)) : Prose());
  case Kind::Merged:
    return say(entry.value, " is merged into ", withOpName(entry.other));
  case Kind::Replaced:
    return say(entry.value, " is replaced by ", withOpName(entry.other));
  case Kind::Retyped:
    return say(entry.value, " becomes ", entry.type);
  case Kind::GivenBuffer:
    return say(entry.value, " is given the buffer ", withOpName(entry.other));
  case Kind::Moved:
    return say(entry.value, " is moved into the body of ", entry.other);
  case Kind::Freed:
    return say(entry.value, " is freed", entry.other ? say(" after ", entry.other) : Prose());
  case Kind::Removed:
    break;
  }
  return say(entry.value, " is removed");
}

Prose describe(const Contracts::Argument &argument) {
  const Summary::Argument &access = argument.access;
  Prose text;
  if (access.assumed)
    text << "assumed read and written";
  else if (access.written)
    text << (access.read ? "read, and overwritten" : "overwritten")
         << (argument.write ? say(" by ", argument.write) : Prose());
  else
    text << (access.read ? "only read" : "not accessed");
  if (!access.equivalentResults.empty())
    text << "; is the buffer of result " << resultList(access.equivalentResults);
  else if (!access.aliasingResults.empty())
    text << "; may alias result " << resultList(access.aliasingResults);
  return text;
}

Prose describe(const Contracts::Returned &result) {
  using Kind = Contracts::Returned::Kind;
  switch (result.kind) {
  case Kind::Fresh:
    return say("the new buffer ", result.buffer, "; the caller frees it");
  case Kind::Argument:
    return say("the caller's own ", result.buffer, "; it must not be freed twice");
  case Kind::Global:
    return say("the global ", result.buffer, "; nobody frees it");
  case Kind::Unknown:
    break;
  }
  return "who frees it is unknown";
}

} // namespace bufscope
