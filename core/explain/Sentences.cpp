#include "core/explain/Sentences.h"

#include "core/explain/ConflictSentences.h"
#include "core/explain/StreamSentences.h"

namespace bufscope {
namespace {

using namespace because;

class Teller {
public:
  Teller(const Run &run, std::optional<AllocationKind> kind)
      : run(run), isCopy(kind && movesBytes(*kind)), isFailure(!kind) {}

  Account operator()(const Unknown &facts) const {
    Prose text = "The cause is unknown.";
    if (facts.op)
      text << (isFailure ? " The error is about " : " It was made for ") << withOpName(facts.op)
           << ".";
    return {.cause = "unknown", .text = text, .subject = facts.op};
  }

  Account operator()(const OutOfPlace &facts) const {
    Prose text = say(conflictReason(facts), ". So ");
    if (facts.loopArgument)
      text << "the loop " << facts.op << " starts from "
           << (facts.needsCopy ? say("a copy of ", facts.operand) : "a new buffer");
    else if (facts.needsCopy && facts.op.opName == "tensor.extract_slice")
      text << facts.op << " is copied out of " << facts.operand << " into a new buffer";
    else if (facts.needsCopy)
      text << facts.op << " works on a copy of " << facts.operand;
    else
      text << facts.op << " gets a new buffer in place of " << facts.operand
           << ", with nothing to copy";
    text << "." << conflictNotes(facts, run);
    return withDecision({.cause = conflictCause(facts), .text = text, .subject = facts.op}, facts);
  }

  Account operator()(const AliasChain &chain) const {
    return {.cause = "slow-analysis", .text = describe(chain), .subject = chain.last};
  }

  Account operator()(const StreamReason &reason) const { return accountFor(reason, run); }

  Account operator()(const Stated &facts) const {
    const Prose text = facts.step == StepId(0)
                           ? say("The input asks for this ", isCopy ? "copy" : "buffer", " with ",
                                 withOpName(facts.op), ".")
                           : say(passLink(facts.step, run), " made this ",
                                 isCopy ? "copy" : "buffer", " for ", withOpName(facts.op), ".");
    return {.cause = facts.step == StepId(0) ? "explicit" : "made-by-pass",
            .text = text,
            .subject = facts.op};
  }

  Account operator()(const EmptyTensor &facts) const {
    Prose text = say(facts.empty, " is a tensor.empty, which becomes a new buffer");
    if (facts.user)
      text << " for " << facts.user;
    text << ".";
    if (facts.verdict)
      text << " " << describe(*facts.verdict, run);
    return {.cause = "empty-tensor", .text = text, .subject = facts.empty};
  }

  Account operator()(const OpAllocates &facts) const {
    return {.cause = "op-allocates",
            .text = say(withOpName(facts.op), " builds its result in a new buffer",
                        isCopy ? " and copies its input into it" : "",
                        ". No conflict is involved: that is how the op bufferizes."),
            .subject = facts.op};
  }

  Account operator()(const CopyBeforeWrite &facts) const {
    return {.cause = "copy-before-write",
            .text = say("One-Shot was told to skip its analysis here, so ", withOpName(facts.op),
                        " gets a new buffer for whatever it writes."),
            .subject = facts.op};
  }

  Account operator()(const Inserted &facts) const {
    Account account{.cause = facts.isMaterialize                                  ? "materialize"
                             : facts.op.opName.find("store") != std::string::npos ? "store"
                                                                                  : "insert-slice",
                    .subject = facts.op};
    Prose &text = account.text;
    text << facts.op << " copies " << facts.source << " into " << facts.destination;
    if (facts.isSelfCopy) {
      account.cause = "self-copy";
      text << ", where it already is. Running canonicalize, cse and canonicalize removes such a "
              "copy, if the offsets on both sides are computed by the same ops.";
      return account;
    }
    text << ", because " << facts.source << " is in another buffer.";
    if (facts.outOfPlace) {
      const OutOfPlace &cause = *facts.outOfPlace;
      text << " "
           << (cause.op == cause.write ? say("In place, ") : say(cause.op, " is out of place: "))
           << conflictReason(cause) << "." << conflictNotes(cause, run);
      if (facts.isMaterialize && cause.verdict == Verdict::NotWritable)
        text << " There is no tensor.empty for elimination to redirect to " << facts.destination
             << ".";
      return withDecision(std::move(account), cause);
    }
    if (facts.mismatch)
      text << " The slices differ: " << describe(*facts.mismatch) << ".";
    else if (facts.verdict)
      text << " It is computed in the tensor.empty " << facts.verdict->empty << ". "
           << describe(*facts.verdict, run);
    else if (facts.root)
      text << (facts.root == facts.source ? say(" It")
                                          : say(" It is computed in ", facts.root, ", which"))
           << (facts.root.opName == "func.func" ? " is an argument of the function, not"
                                                : " comes from " + facts.root.opName + ", not from")
           << " a slice of " << facts.destination << ".";
    return account;
  }

  Account operator()(const LayoutChange &facts) const {
    Prose text = say(withOpName(facts.consumer), " needs ", facts.value, " as ", facts.toType,
                     ", but it is ", facts.fromType,
                     ". So it is copied after the analysis, which saw no conflict.");
    if (facts.argument)
      text << " The layout comes from the argument " << facts.argument
           << ", and is set by function-boundary-type-conversion.";
    return {.cause = "layout-change", .text = text, .subject = facts.consumer};
  }

  Account operator()(const YieldCopied &facts) const {
    return {.cause = "loop-yield",
            .text = say(
                "The loop ", facts.loop, " yields ", facts.yielded,
                ", which may alias a buffer from outside the loop. A loop may yield only its own "
                "argument or a new buffer, so it is copied on every trip."),
            .subject = facts.yielded};
  }

  Account operator()(const OwnershipClone &facts) const {
    using Owner = OwnershipClone::Owner;
    Prose text = say(facts.function, " returns ");
    if (facts.returned && facts.returned.label != facts.buffer.label)
      text << facts.returned << ", which lives in ";
    text << facts.buffer;
    if (facts.owner == Owner::Caller)
      text << ", a buffer that its caller owns.";
    else if (facts.owner == Owner::Undecided)
      text << ", a buffer that it may not own.";
    else
      text << (facts.owner == Owner::Global ? ", a global." : ", a buffer on the stack.");
    text << " A caller frees whatever a function returns, so deallocation returns a clone.";
    if (facts.keptBecausePublic)
      text << " drop-equivalent-buffer-results would drop this result, but skips the function "
              "because it is public.";
    return {.cause = "ownership-clone",
            .text = text,
            .subject = facts.returned ? facts.returned : facts.buffer};
  }

  Account operator()(const OutParameter &facts) const {
    return {
        .cause = "out-parameter",
        .text =
            facts.buffer
                ? say("A result of ", facts.place, " became an output argument. ", facts.buffer,
                      " is computed in a buffer of its own, and so is copied into that argument.")
                : say("The callee of ", facts.place,
                      " now takes its result as an output argument, so the caller allocates it."),
        .subject = facts.buffer ? facts.buffer : facts.place};
  }

  Account operator()(const Bookkeeping & /*facts*/) const {
    return {.cause = "deallocation-bookkeeping",
            .text =
                "Deallocation could not tell at compile time which buffers alias. This small array "
                "holds their addresses and owners for a check at run time."};
  }

  Account operator()(const YieldNotEquivalent &facts) const {
    using Kind = YieldNotEquivalent::Kind;
    Account account{.cause = "yield-other-buffer", .subject = facts.yielded};
    Prose &text = account.text;
    if (!facts.argument) {
      text << "The loop yields " << facts.yielded
           << " in a slot for which that region of the loop was given no buffer.";
      return account;
    }
    text << "The loop yields " << facts.yielded << " in the slot of " << facts.argument << ", but ";
    if (!facts.outOfPlace) {
      const bool swapped = facts.kind == Kind::Swapped;
      account.cause = swapped ? "yield-swapped" : account.cause;
      text << (facts.root == facts.yielded ? say("that is")
                                           : say("it lives in ", facts.root, ", which is"))
           << (swapped ? " the buffer of another slot." : " another buffer.")
           << " Each slot must yield the buffer that it was given.";
      return account;
    }
    const OutOfPlace &cause = *facts.outOfPlace;
    text << cause.op << " is out of place, so it is in a new buffer. ";
    if (facts.kind == Kind::DecisionOrder) {
      account.cause = "yield-decision-order";
      text << cause.write << " was decided first and took the buffer of " << cause.operand
           << ". The analysis succeeds with analysis-heuristic=" << facts.workingHeuristics.front()
           << ".";
    } else {
      account.cause = facts.kind == Kind::StaleRead ? "yield-stale-read" : account.cause;
      text << conflictReason(cause) << "." << conflictNotes(cause, run);
    }
    return withDecision(std::move(account), cause);
  }

  Account operator()(const Unavoidable &facts) const {
    const OutOfPlace &cause = facts.conflict;
    const bool isConflict = cause.verdict == Verdict::Conflict;
    Prose text =
        say(conflictReason(cause), ". The write must happen in place, so no copy can help.",
            conflictNotes(cause, run));
    return withDecision({.cause = isConflict ? "unavoidable-conflict" : "read-only-write",
                         .text = text,
                         .subject = cause.write ? cause.write : cause.readOnly},
                        cause);
  }

  Account operator()(const NotBufferized &facts) const {
    Prose text;
    for (const NotBufferized::Group &group : facts.groups) {
      const bool isOne = group.ops.size() == 1;
      for (const Ref &op : group.ops)
        text << (&op == &group.ops.front() ? (text.empty() ? "" : " ")
                                           : (&op == &group.ops.back() ? " and " : ", "))
             << withOpName(op);
      text << (isOne ? " works on tensors but has" : " work on tensors but have")
           << " no bufferization model";
      if (group.pass.empty())
        text << ", and no pass is known that lowers " << (isOne ? "it." : "them.");
      else
        text << ". Run " << group.pass << " first.";
    }
    return {.cause = "not-bufferized", .text = text, .subject = facts.groups.front().ops.front()};
  }

  Account operator()(const DeallocationRejects &facts) const {
    using Kind = DeallocationRejects::Kind;
    Prose text = say("Ownership-based deallocation cannot handle ", withOpName(facts.op));
    if (facts.kind == Kind::ExistingFree)
      text << ": it places all frees itself, so its input must have none.";
    else if (facts.kind == Kind::UnstructuredLoop)
      text << ": it has a loop made of branches. Deallocate before convert-scf-to-cf.";
    else if (facts.kind == Kind::UnknownEffects)
      text << ": the op does not say what it does to memory, so it might allocate or free.";
    else if (facts.kind == Kind::OpaqueRegion)
      text << ": the op does not say how buffers flow through its regions.";
    else
      text << ".";
    const bool isNew = facts.madeBy && facts.madeBy != StepId(0);
    if (isNew)
      text << " " << passLink(facts.madeBy, run) << " made that op.";
    return {.cause = "deallocation-rejects",
            .text = text,
            .blamed = isNew ? facts.madeBy : StepId(),
            .subject = facts.op};
  }

  Account operator()(const FreeAfterTerminator &facts) const {
    Prose text = say("The pass moved the free of ", facts.buffer);
    if (!facts.writers.empty())
      text << ", the buffer of " << facts.writers << ",";
    text << " below the terminator of its block.";
    if (facts.dependent)
      text << " It takes " << facts.dependent
           << " to depend on that buffer, so the terminator counts as its last use.";
    text << " This is a bug in the pass, not in the input.";
    return {.cause = "free-after-terminator", .text = text, .subject = facts.buffer};
  }

  Account operator()(const ReturnedTwice &facts) const {
    Prose text =
        say("The one allocation ", facts.buffer,
            " is returned twice, on which the pass is known to crash when it hoists allocs.");
    if (facts.blame)
      text << " " << describe(*facts.blame, run);
    return {.cause = "returned-twice",
            .text = text,
            .blamed = facts.blame ? facts.blame->step : StepId(),
            .subject = facts.buffer};
  }

  Account operator()(const CallWithoutAnalysis &facts) const {
    return {.cause = "call-without-analysis",
            .text =
                say("The call ", facts.call, " in ", facts.function, " passes the tensor ",
                    facts.operand,
                    " while the analysis is skipped. On that, One-Shot is known to crash, hang or "
                    "succeed at random."),
            .subject = facts.call};
  }

  Account operator()(const ArgumentOverwritten &facts) const {
    return {.cause = "argument-overwritten",
            .text = say(facts.write, " is computed in the caller's buffer for ", facts.argument,
                        ", since arguments are writable by default and nothing reads ",
                        facts.argument, " later. The bufferized signature does not show this."),
            .subject = facts.argument};
  }

private:
  const Run &run;
  bool isCopy;
  bool isFailure;
};

} // namespace

Account accountFor(const Evidence &evidence, const Run &run, std::optional<AllocationKind> kind) {
  return std::visit(Teller(run, kind), evidence);
}

} // namespace bufscope
