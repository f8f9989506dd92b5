#include "core/explain/MemorySentences.h"

#include "core/explain/Words.h"
#include "core/session/Large.h"

namespace bufscope {

Result<Shared<MemoryPlan>> planMemory(const Facts &facts, StateId state,
                                      const MemoryOptions &options, Detail detail) {
  BUFSCOPE_TRY(known, facts.get(MemoryQuery{state, detail == Detail::Full}));
  return makeLarge<const MemoryPlan>(known, options, detail == Detail::Full);
}

Result<Done> checkBindings(const MemoryPlan &plan) {
  // A shape binds all dimensions, static ones too, so it is the value's name that must be in use.
  auto valueIn = [](const std::string &symbol) {
    return symbol.substr(symbol.find('%'), symbol.find(',') - symbol.find('%'));
  };
  std::set<std::string> used;
  for (const std::string &symbol : plan.symbols())
    used.insert(valueIn(symbol));
  for (const auto &[symbol, value] : plan.options().bindings)
    if (!used.contains(valueIn(symbol)))
      return Error{"no size depends on " + valueIn(symbol) +
                   (unboundText(plan).empty() ? "" : "; they depend on " + unboundText(plan))};
  return Done{};
}

std::string unboundText(const MemoryPlan &plan) {
  constexpr int mostNamed = 8;
  std::string text;
  int count = 0;
  for (const std::string &symbol : plan.symbols())
    if (!plan.options().bindings.contains(symbol) && ++count <= mostNamed)
      text += (text.empty() ? "" : ", ") + symbol;
  return count > mostNamed ? text + " and " + std::to_string(count - mostNamed) + " more" : text;
}

std::string bufferName(const Buffer &buffer) {
  if (buffer.isLeftByCallee)
    return "what @" + buffer.callee + " never frees";
  return buffer.callee.empty() ? buffer.at.label : "@" + buffer.callee + ", while called";
}

std::string bufferSizeText(const FunctionPlan &plan, BufferId id) {
  const Buffer &buffer = plan[id];
  std::string text = plan.size(id) || buffer.bytes.isUnknown() ? sizeText(plan.size(id))
                                                               : buffer.bytes.text() + " B";
  if (buffer.trips != SizeExpr::number(1))
    text += " × " + (plan.trips(id) ? numberText(plan.trips(id).value_or(0)) : buffer.trips.text());
  return text;
}

std::string figuresText(const FunctionPlan &plan, const Pool &pool) {
  if (pool.storage == Storage::Constant || pool.storage == Storage::Argument)
    return sizeText(pool.curve.peak) +
           (pool.unsized > 0 ? ", and " + numberText(pool.unsized) + " of unknown size" : "");
  if (std::cmp_equal(pool.unsized, pool.buffers.size()))
    return "peak unknown, since no size is known";
  return std::string("peak ") + (plan.isExact() ? "" : "about ") + sizeText(pool.curve.peak) +
         ", packed " + sizeText(pool.packed) + ", lower bound " + sizeText(pool.lowerBound) +
         (pool.unsized > 0 ? ", without " + numberText(pool.unsized) + " of unknown size" : "");
}

std::string statisticText(const Run &run) {
  for (const Step &step : run.steps)
    if (step.statistic)
      return "IREE's transient-memory-size is " + sizeText(step.statistic) +
             ". That is no peak, but the sum of all allocations of constant size, of any lifetime.";
  return {};
}

Prose describeOwner(const Buffer &buffer) {
  if (buffer.storage == Storage::Stack)
    return "released with its stack frame";
  if (buffer.frees.empty()) {
    if (buffer.storage == Storage::Argument)
      return "owned by the caller";
    if (buffer.isReturned)
      return "returned, for the caller to free";
    return buffer.escapes ? "handed to an op that may free it" : "never freed";
  }
  const Free &last = buffer.frees.back();
  Prose text = say("freed", last.after ? say(" after ", last.after) : say(" at ", last.at));
  if (!last.isCertain)
    text << ", if a check at run time finds it owned";
  if (buffer.frees.size() > 1)
    text << " (one of " << std::to_string(buffer.frees.size()) << " frees)";
  return buffer.isReturned ? text << ", or else returned" : text;
}

Prose describeLife(const FunctionPlan &plan, BufferId id) {
  const Buffer &buffer = plan[id];
  if (!buffer.callee.empty())
    return say("The call ", buffer.at, " needs ", sizeText(plan.size(id)), " of ",
               storageId(buffer.storage), " while it runs, beyond what it returns.");
  Prose text =
      say(buffer.at, " (", storageId(buffer.storage), ", ", bufferSizeText(plan, id), ") is ");
  if (buffer.slabOffset)
    text << "at offset " << std::to_string(*buffer.slabOffset) << " of " << buffer.memorySpace
         << ", ";
  if (buffer.firstWrite)
    text << "first written by " << buffer.firstWrite << ", ";
  text << (buffer.lastUse ? say("last used by ", buffer.lastUse) : say("never used"));
  if (buffer.storage != Storage::Tensor && buffer.storage != Storage::Constant)
    text << ", and " << describeOwner(buffer);
  text << ".";
  return buffer.hold == LoopHold::None ? text : text << " " << describeHold(buffer);
}

Prose describeHold(const Buffer &buffer) {
  const Prose stays = say("It stays in the loop ", buffer.loop);
  switch (buffer.hold) {
  case LoopHold::None:
    return {};
  case LoopHold::NotHoisted:
    return say(stays, " because buffer-loop-hoisting has not run since it was made.");
  case LoopHold::SizeFromLoop:
    return say(stays, " because it needs ", buffer.holdDetail, ", which is defined there.");
  case LoopHold::Yielded:
    return say(stays, " because the loop yields it, so each trip needs its own.");
  case LoopHold::Parallel:
    return say(stays, " because that is parallel, and each thread needs its own.");
  case LoopHold::InBranch:
    return say(stays, " because it is inside ", buffer.holdDetail,
               ", which loop hoisting does not cross.");
  case LoopHold::Unknown:
    break;
  }
  return say(stays, " for a reason that is unknown.");
}

Prose describeReuse(const FunctionPlan &plan, BufferId id) {
  const Buffer &buffer = plan[id];
  Prose text;
  if (buffer.reuseOutput >= 0)
    text << "It is returned as result #" << std::to_string(buffer.reuseOutput) << ". ";
  const std::vector<BufferId> arguments = argumentBuffers(plan);
  std::map<Fit, std::vector<Ref>> byFit;
  for (const int index : buffer.reuseInputs)
    byFit[fitOf(plan, id, arguments.at(index))].push_back(plan[arguments.at(index)].at);
  for (const auto &[fit, refs] : byFit)
    text << (fit == byFit.begin()->first ? "Arguments that it could take over: " : "; ") << refs
         << " (" << fitText(fit) << ")";
  return byFit.empty() ? text : text << ".";
}

Prose describe(const FunctionPlan &plan, const SharingVerdict &verdict) {
  const Buffer &donor = plan[verdict.donor];
  const Buffer &taker = plan[verdict.taker];
  const Prose both = say(donor.at, " and ", taker.at);
  Prose when;
  switch (verdict.sharing) {
  case Sharing::Same:
    return say(donor.at, " is the same buffer.");
  case Sharing::ReadOnly:
    return say(both,
               " cannot share: a constant must not be written, and a global outlasts the call.");
  case Sharing::SpacesDiffer:
    return say(both, " cannot share: they are in different memory spaces.");
  case Sharing::NeededTogether:
    if (donor.escapes)
      return say(both, " cannot be said to share safely: ", donor.at,
                 " goes where its uses cannot be followed.");
    return say(both, " cannot share: ", taker.at, " is needed ",
               taker.firstWrite ? say("from ", taker.firstWrite, " on") : say("from the start"),
               ", and ", donor.at, " until ", donor.lastUse ? say(donor.lastUse) : say("then"),
               donor.lastUse.op < taker.needed.first ? ", which a loop or a branch leads back to."
                                                     : ".");
  case Sharing::NeverTogether:
    when << "they are in branches of which only one runs";
    break;
  case Sharing::InPlace:
    when << taker.firstWrite << " reads each element of " << donor.at
         << " for the last time just as it writes that of " << taker.at;
    break;
  case Sharing::OneAfterTheOther:
    when << donor.at
         << (donor.lastUse ? say(" is dead after ", donor.lastUse) : say(" is never used"))
         << ", before " << taker.at << " is needed";
    break;
  }
  if (verdict.fit == Fit::Fits)
    return say(both, " can share, which saves ", bufferSizeText(plan, verdict.taker), ": ", when,
               ".",
               donor.storage == Storage::Argument ? " That overwrites the caller's buffer." : "");
  constexpr std::array obstacles = {
      "", "the later one is larger, so the shared buffer would have to grow",
      "their layouts differ", "whether it fits depends on run-time sizes"};
  return say(both, " are never needed together: ", when, ". But ",
             obstacles.at(static_cast<std::size_t>(verdict.fit)), ".");
}

} // namespace bufscope
