#include "core/explain/StreamSentences.h"

#include "core/explain/ConflictSentences.h"

#include <array>

namespace bufscope {
namespace {

using Kind = StreamReason::Kind;

Prose whyThatLifetime(const StreamReason &facts) {
  if (!facts.other || facts.more.empty())
    return {};
  const std::string &op = facts.other.opName;
  Prose text = say(" ", facts.more.front(),
                   op == "stream.tensor.export"   ? " is returned, so it is external"
                   : op == "stream.tensor.import" ? " is an argument, so it is external"
                                                  : " belongs to a global");
  if (facts.more.size() > 1)
    text << ", and iree-stream-refine-usage spreads that to "
         << std::vector(facts.more.begin() + 1, facts.more.end());
  return text << ".";
}

Prose writes(const Ref &op, const Ref &value) {
  if (!op)
    return say("This is a clone of ", value);
  return say(op, op.opName == "util.call" ? " may write " : " writes ", value);
}

Prose throughView(const StreamReason &facts) {
  return facts.view ? say(" through ", facts.view) : Prose();
}

Prose whyCallerOwned(const StreamReason &facts) {
  return say(". ", facts.value,
             " is imported without consume, so elision keeps the clone to protect the caller's "
             "buffer. Mark the argument iree.abi.consume or iree.abi.output.");
}

Prose hostNeed(const Ref &consumer) {
  if (!consumer)
    return "the host reads it";
  return say(withOpName(consumer), " runs on the host and needs it");
}

Prose tenantsText(const StreamReason &facts) {
  constexpr std::size_t mostOffsets = 4;
  if (facts.more.size() < 2)
    return say(facts.op);
  std::map<std::int64_t, std::vector<Ref>> byOffset;
  for (std::size_t index = 0; index < facts.more.size(); ++index)
    byOffset[facts.offsets.at(index)].push_back(facts.more[index]);
  if (byOffset.size() > mostOffsets)
    return say(facts.more, ", at ", std::to_string(byOffset.size()), " offsets");
  Prose text;
  for (const auto &[offset, tenants] : byOffset)
    text << (text.empty() ? "" : "; ") << tenants << (tenants.size() > 1 ? " in turn" : "")
         << " at offset " << std::to_string(offset);
  return text;
}

Prose describeAllocation(const StreamReason &facts) {
  const Prose tenants = tenantsText(facts);
  if (facts.to == "transient")
    return say("This transient allocation holds ", tenants, ".");
  if (facts.to == "staging")
    return say("This staging buffer holds ", tenants, " where the host can reach it.");
  Prose text = say("This allocation holds ", tenants, ". Its lifetime is ", facts.to);
  if (facts.other)
    text << (facts.to == "external" ? ", since it is returned" : ", since it is kept in a global");
  return text << ".";
}

Prose describeSlice(const StreamReason &facts) {
  Prose text = say(facts.op, " is copied out of ", facts.value,
                   ", since a slice folds only into a "
                   "dispatch or a copy that reads it, and this one ");
  if (facts.consumer)
    return text << "goes into a transfer to staging memory: " << hostNeed(facts.consumer) << ".";
  if (facts.other.opName == "stream.tensor.export")
    return text << "is returned.";
  return text << "goes to " << withOpName(facts.other) << ".";
}

} // namespace

std::string_view causeId(const StreamReason &reason) {
  constexpr std::array ids = {
      "unknown",          "lifetime-change",      "caller-owned",     "read-after-write",
      "argument-in-use",  "not-writable",         "not-emplaced",     "not-emplaced",
      "not-emplaced",     "not-emplaced",         "slice-not-folded", "slice-not-folded",
      "slice-not-folded", "range-copy",           "host-readback",    "transfer",
      "resource",         "argument-overwritten", "tie-shape",        "stack-limit"};
  static_assert(ids.size() == static_cast<std::size_t>(Kind::StackLimit) + 1);
  static const std::map<std::string, std::string_view> byLifetime = {{"transient", "slab"},
                                                                     {"staging", "staging"},
                                                                     {"external", "external"},
                                                                     {"variable", "global"},
                                                                     {"constant", "global"}};
  if (reason.kind == Kind::Allocation && byLifetime.contains(reason.to))
    return byLifetime.at(reason.to);
  return reason.consumer ? "host-readback" : ids.at(static_cast<std::size_t>(reason.kind));
}

Prose describe(const StreamReason &facts) {
  const Prose updates = say(facts.value, " is copied into ", facts.op, ". ");
  switch (facts.kind) {
  case Kind::LifetimeChange:
    return say("The clone of ", facts.value, " changes its lifetime from ", facts.from, " to ",
               facts.to, ", and elision never removes such a clone.", whyThatLifetime(facts));
  case Kind::CallerOwned:
    // The dispatch that reads the argument has been made to write its part of the clone.
    if (facts.more.size() == 1 && facts.more.front().label == facts.other.label &&
        !facts.op.sourceName.empty())
      return say(writes(facts.op, facts.value), ", which ", facts.other, " reads",
                 throughView(facts), whyCallerOwned(facts));
    return say(writes(facts.other, facts.value),
               facts.op.label == facts.other.label || facts.op.sourceName.empty()
                   ? Prose()
                   : say(" for ", facts.op),
               facts.more.empty() ? Prose() : say(", and it is also used by ", facts.more),
               throughView(facts), whyCallerOwned(facts));
  case Kind::LaterUse:
    return say(facts.other, " would overwrite ", facts.value, ", but ", facts.more,
               " uses it afterwards. The clone is not the last user of ", facts.value,
               ", so elision keeps it.");
  case Kind::ArgumentInUse:
    return say(facts.value,
               " is a block argument, and elision could not show that whoever passes "
               "it has no further use for it. So it keeps the clone",
               facts.other ? say(" that ", facts.other, " writes.") : ".");
  case Kind::ConstantWritten:
    return say(writes(facts.other, facts.value),
               ", which is constant, so elision keeps the clone.");
  case Kind::SliceOfTied:
    return say(facts.op, " is copied out of ", facts.value, ", which was computed in place in ",
               facts.other, ". Elision does not fold a slice of a tied result.");
  case Kind::UsedTwice:
    return say(updates, "It is also used by ", facts.other,
               ", and emplacement takes only a dispatch result with exactly one use.");
  case Kind::NotDispatched:
    return say(
        updates, "Only the result of a dispatch can be written straight into its target, and ",
        facts.value,
        facts.value.opName == "stream.tensor.import" ? " is an argument."
                                                     : " comes from " + facts.value.opName + ".");
  case Kind::AlreadyTied:
    return say(updates, "Its dispatch already writes ", facts.other,
               " in place, and emplacement takes only a dispatch with no tied operand.");
  case Kind::LateTarget:
    return say(updates, "It cannot be written there at once, since ", facts.other,
               " is computed from the result of its dispatch.");
  case Kind::SliceUser:
    return describeSlice(facts);
  case Kind::SliceOverwritten:
    return say(facts.op, " is copied out of ", facts.value, ", since ", facts.other, " writes ",
               facts.value, " in place, and a view could see that write.");
  case Kind::RangeCopy:
    return say("A range of ", facts.value, facts.view ? say(", ", facts.view, ",") : Prose(),
               " is copied into ", facts.op,
               ". No dispatch computes it, so there is nothing to write there directly.");
  case Kind::Readback:
    return say(facts.op.sourceName.empty() ? facts.value : facts.op,
               " takes a transfer to staging memory, since ", hostNeed(facts.consumer),
               ". The host then waits for the device.");
  case Kind::Transfer:
    return say(facts.value, " is transferred from ", facts.from, " to ", facts.to, " memory.");
  case Kind::Allocation:
    return describeAllocation(facts);
  case Kind::InputOverwritten:
    return say(facts.op, " is written into the caller's buffer for ", facts.value,
               ", which is not marked as consumed or as an output.");
  case Kind::TieShape:
    return say(facts.op,
               " is a flow.tensor.tie_shape, which has no stream form. Run "
               "util.func(iree-flow-cleanup-tensor-shapes) first, as a full compile does.");
  case Kind::StackLimit:
    return say("The dispatch keeps ", facts.more, " on its stack.",
               facts.other ? say(" ", facts.other, " is unused, so it has no output binding, but ",
                                 facts.op.opName, " still writes it. Use or return that result.")
                           : Prose());
  case Kind::Unknown:
    break;
  }
  return say("IREE keeps the copy of ", facts.value, " for ", facts.op,
             " for a reason that is unknown.");
}

Account accountFor(const StreamReason &reason, const Run &run) {
  Account account{
      .cause = std::string(causeId(reason)), .text = describe(reason), .subject = reason.op};
  if (reason.addedBy > StepId(0) && reason.op.opName == "stream.async.clone" &&
      run.steps[reason.addedBy].pass.starts_with("iree-"))
    account.text << " The clone was added by " << passLink(reason.addedBy, run) << ".";
  return account;
}

} // namespace bufscope
