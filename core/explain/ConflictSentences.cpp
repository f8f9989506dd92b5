#include "core/explain/ConflictSentences.h"

namespace bufscope {
namespace {

Prose readOnlyReason(const OutOfPlace &facts) {
  const Ref &value = facts.readOnly;
  switch (facts.readOnlyKind) {
  case ReadOnlyKind::Constant:
    return say(value, " is a constant");
  case ReadOnlyKind::MarkedArgument:
    return say("the argument ", value, " is marked bufferization.writable = false");
  case ReadOnlyKind::UnbufferizedBoundary:
    return say("the argument ", value, " is not writable without bufferize-function-boundaries");
  case ReadOnlyKind::ToTensor:
    return say(value, " is a to_tensor without 'writable'");
  case ReadOnlyKind::Binding:
    return say(value, " is loaded from a readonly binding");
  case ReadOnlyKind::UnknownOp:
    return say(value, " comes from ", value.opName,
               ", which is not bufferized, so it is not writable");
  case ReadOnlyKind::Other:
    break;
  }
  return say(value, " is not writable");
}

Prose through(const Ref &used, const Ref &defined) {
  return !used || used == defined ? Prose() : say(" through ", used);
}

Prose writer(const OutOfPlace &facts) {
  if (facts.externalCallee)
    return say(facts.write, " calls ", facts.externalCallee,
               ", which has no body and is assumed to write ");
  return say(facts.write, " would overwrite ");
}

Prose readAfterWrite(const OutOfPlace &facts) {
  Prose text = say(writer(facts), facts.definition, through(facts.written, facts.definition));
  const Prose via = through(facts.readValue, facts.definition);
  if (facts.region && facts.read == facts.write)
    return text << ", and the next trip of " << facts.region << " needs the old contents, since "
                << facts.definition << " is defined outside that loop";
  if (facts.region)
    return text << ", which is defined outside the loop " << facts.region << ", and " << facts.read
                << " reads it" << via << " again on the next trip";
  if (facts.read == facts.write)
    return text << " while it still reads it" << via;
  return text << ", but " << facts.read << " reads the old contents" << via << " afterwards";
}

Prose side(const Ref &value, std::int64_t constant) {
  return value ? say(value) : say(std::to_string(constant));
}

} // namespace

Prose passLink(StepId step, const Run &run) { return Prose().link(run.steps[step].pass, step); }

Prose withOpName(const Ref &op) {
  return op.label == op.opName ? say(op) : say(op, " (", op.opName, ")");
}

std::string conflictCause(const OutOfPlace &facts) {
  if (facts.verdict == Verdict::Unexplained)
    return "unknown";
  if (facts.verdict == Verdict::ParallelRegion)
    return "parallel-region";
  if (facts.loopArgument)
    return "loop-init";
  if (facts.externalCallee)
    return "external-call";
  if (facts.verdict == Verdict::NotWritable)
    return "not-writable";
  return facts.region ? "repetitive-region" : "read-after-write";
}

Prose conflictReason(const OutOfPlace &facts) {
  switch (facts.verdict) {
  case Verdict::Conflict:
    return readAfterWrite(facts);
  case Verdict::NotWritable:
    if (!facts.write)
      return say("its buffer would be written, but ", readOnlyReason(facts));
    return say(writer(facts), facts.written, ", but ", readOnlyReason(facts));
  case Verdict::ParallelRegion:
    if (!facts.region)
      return say("all threads of a parallel region would write the one buffer of ", facts.operand);
    return say(facts.write, " writes ", facts.written, " inside the parallel ", facts.region,
               ", whose threads would all share that one buffer");
  default:
    return "the analysis kept it out of place for a reason that is unknown";
  }
}

Prose conflictNotes(const OutOfPlace &facts, const Run &run) {
  Prose text;
  if (facts.readsInsideLoop)
    text << " "
         << (facts.readValue == facts.operand ? say(facts.read, " reads")
                                              : say(facts.readValue, " is taken from"))
         << " the outer " << facts.operand << " rather than the loop's own " << facts.loopArgument
         << ".";
  if (facts.disjoint.size() == 2)
    text << " The conflict is only conservative: " << facts.disjoint
         << " do not overlap, but aliasing is tracked per buffer, not per range.";
  if (facts.mismatch) {
    text << " The slices do not match: " << describe(*facts.mismatch) << ".";
    if (facts.mismatch->what != "tensor" &&
        (facts.mismatch->extractValue || facts.mismatch->insertValue))
      text << " If those are equal at run time, the conflict is only conservative.";
  }
  if (facts.blame)
    text << " " << describe(*facts.blame, run);
  return text;
}

Account withDecision(Account account, const OutOfPlace &facts) {
  account.decision = &facts;
  account.conservative = !facts.disjoint.empty();
  if (facts.blame)
    account.blamed = facts.blame->step;
  return account;
}

Prose describe(const Mismatch &mismatch) {
  const Prose taken = side(mismatch.extractValue, mismatch.extractConstant);
  const Prose put = side(mismatch.insertValue, mismatch.insertConstant);
  if (mismatch.what == "tensor")
    return say(mismatch.extract, " is taken from ", taken, ", but ", mismatch.insert,
               " inserts into ", put);
  return say(mismatch.extract, " has ", mismatch.what, " ", taken, " where ", mismatch.insert,
             " has ", put);
}

Prose describe(const Blame &blame, const Run &run) {
  Prose text = say(passLink(blame.step, run), " is to blame: it ");
  switch (blame.change) {
  case Blame::Change::Merged:
    for (const Blame::Merge &merge : blame.merges)
      text << (&merge == &blame.merges.front() ? "merged " : " and ") << merge.gone << " into "
           << merge.kept;
    break;
  case Blame::Change::MadeWrite:
  case Blame::Change::MadeRead:
    if (blame.from)
      text << "turned " << withOpName(blame.from) << " into a " << blame.op.opName;
    else
      text << "added " << withOpName(blame.op);
    text << (blame.change == Blame::Change::MadeWrite ? " that writes" : " that reads")
         << " this tensor";
    break;
  case Blame::Change::Connected:
    text << "made the written tensor share this buffer";
    break;
  case Blame::Change::Moved:
    text << "moved " << blame.op;
    break;
  }
  text << ".";
  if (blame.staleBuffer)
    text << " That changes the result: the load saw an earlier store to " << blame.staleBuffer
         << ", and the new read does not.";
  return text;
}

} // namespace bufscope
