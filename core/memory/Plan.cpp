#include "core/memory/Plan.h"

#include "core/memory/Packing.h"

#include <QRegularExpression>

namespace bufscope {
namespace {

Bytes notNegative(Bytes bytes) { return bytes ? Bytes(std::max<std::int64_t>(*bytes, 0)) : bytes; }

void addTo(std::map<std::string, Bytes> &bySpace, const std::string &space, Bytes bytes) {
  Bytes &sum = bySpace.try_emplace(space, 0).first->second;
  sum = sum && bytes ? Bytes(plus(*sum, *bytes)) : Bytes();
}

bool isHeldAt(const Buffer &buffer, OpId time) {
  return std::ranges::any_of(buffer.held,
                             [&](const Interval &held) { return held.contains(time); });
}

} // namespace

Result<Bindings> parseBindings(std::string_view text) {
  static const QRegularExpression binding(
      R"(\G[\s,]*(?:dim\(\s*%?([\w$.#-]+)\s*,\s*(\d+)\s*\)|%?([\w$.#-]+))\s*=\s*(\d{1,18}(?:x\d{1,18})*)(?![^\s,]))");
  const QString all = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
  Bindings bindings;
  qsizetype end = 0;
  for (const QRegularExpressionMatch &match : binding.globalMatch(all)) {
    end = match.capturedEnd();
    const QStringList numbers = match.captured(4).split('x');
    auto dimension = [](const QString &name, qsizetype index) {
      return ("dim(%" + name + ", " + QString::number(index) + ")").toStdString();
    };
    if (match.hasCaptured(1)) {
      bindings[dimension(match.captured(1), match.captured(2).toInt())] =
          numbers.front().toLongLong();
      continue;
    }
    for (qsizetype index = 0; index < numbers.size(); ++index)
      bindings[dimension(match.captured(3), index)] = numbers[index].toLongLong();
    if (numbers.size() == 1)
      bindings["%" + match.captured(3).toStdString()] = numbers.front().toLongLong();
  }
  if (const QString rest = all.mid(end).trimmed(); !rest.isEmpty() && rest != ",")
    return Error{"cannot read the binding '" + rest.toStdString() +
                 "'; write %n=128, or a shape as %x=128x64"};
  return bindings;
}

std::string_view storageId(Storage storage) {
  constexpr std::array ids = {"heap", "stack", "constant", "argument", "tensor"};
  return ids.at(static_cast<std::size_t>(storage));
}

std::string Pool::title() const {
  const std::string plural = storage == Storage::Heap || storage == Storage::Stack ? "" : "s";
  return std::string(storageId(storage)) + plural +
         (memorySpace.empty()
              ? ""
              : (memorySpace.starts_with('%') ? " in " : " in space ") + memorySpace);
}

FunctionPlan::FunctionPlan(const FunctionMemory &facts, const MemoryOptions &options,
                           const Callees &callees, bool withPacking)
    : memory(&facts), exact(facts.isExact) {
  settleSizes(options, callees);
  std::map<std::pair<Storage, std::string>, std::vector<BufferId>> members;
  for (const BufferId id : facts.buffers.ids())
    if (const Buffer &buffer = facts.buffers[id]; buffer.callee.empty() || sizes[id] != 0)
      members[{buffer.storage, buffer.memorySpace}].push_back(id);
  for (auto &[place, buffers] : members) {
    Pool &pool = byPlace.emplace_back(Pool{place.first, place.second, std::move(buffers)});
    pool.curve = occupancy(heldClaims(pool.buffers), facts.arms, facts.span);
    pool.unsized =
        std::ranges::count_if(pool.buffers, [&](BufferId id) { return !footprints[id]; });
    if (withPacking && pool.storage != Storage::Constant && pool.storage != Storage::Argument)
      packPool(pool);
  }
  for (std::size_t index = 0; index < peaks.size(); ++index) {
    const auto storage = static_cast<Storage>(index);
    if (const auto spaces = std::ranges::equal_range(byPlace, storage, {}, &Pool::storage);
        !spaces.empty())
      peaks.at(index) =
          spaces.size() == 1 ? spaces.front().curve.peak : peakOverSpaces(storage, callees);
  }
}

std::int64_t FunctionPlan::peakOverSpaces(Storage storage, const Callees &callees) const {
  std::vector<Claim> claims;
  std::set<OpId> calls;
  for (const BufferId id : memory->buffers.ids()) {
    const Buffer &buffer = (*this)[id];
    if (buffer.storage != storage)
      continue;
    std::int64_t bytes = footprints[id].value_or(0);
    // A callee's spaces need not be at their fullest at once, so it counts with its own total.
    if (const auto callee = callees.find(buffer.callee);
        !buffer.callee.empty() && callee != callees.end() && !buffer.isLeftByCallee) {
      if (!calls.insert(buffer.at.op).second)
        continue;
      bytes = whileCalled(buffer, *callee->second, std::nullopt).value_or(0);
    }
    for (const Interval &held : buffer.held)
      claims.push_back({held, bytes, buffer.arm});
  }
  return occupancy(claims, memory->arms, memory->span).peak;
}

Bytes FunctionPlan::whileCalled(const Buffer &call, const FunctionPlan &callee,
                                const std::optional<std::string> &space) const {
  Bytes peak = space ? 0 : callee.peak(call.storage);
  for (const Pool &pool : callee.pools())
    if (pool.storage == call.storage && pool.memorySpace == space)
      peak = pool.unsized > 0 ? Bytes() : pool.curve.peak;
  if (!peak || call.storage != Storage::Heap)
    return peak;
  // What it returns or leaves behind is a buffer of its own here, and is also in its peak.
  auto sum = [&](const BySpace &bySpace) {
    std::int64_t total = 0;
    for (const auto &[own, bytes] : bySpace)
      total = plus(total, !space || own == space ? bytes.value_or(0) : 0);
    return total;
  };
  const auto results = returned.find(call.at.op);
  return notNegative(
      *peak - plus(sum(callee.leaked), results == returned.end() ? 0 : sum(results->second)));
}

void FunctionPlan::settleSizes(const MemoryOptions &options, const Callees &callees) {
  auto piledUp = [&](const Buffer &buffer, Bytes size) {
    const Bytes instances = notNegative(buffer.instances.evaluate(options.bindings));
    return (SizeExpr::number(size) * SizeExpr::number(instances)).evaluate();
  };
  for (const Buffer &buffer : memory->buffers) {
    const Bytes size = notNegative(buffer.bytes.evaluate(options.bindings));
    sizes.add(size);
    usesBindings |= size && !buffer.bytes.evaluate() &&
                    (buffer.storage == Storage::Heap || buffer.storage == Storage::Stack);
    tripCounts.add(notNegative(buffer.trips.evaluate(options.bindings)));
    footprints.add(piledUp(buffer, size));
    if (buffer.storage == Storage::Heap && buffer.at.opName.ends_with("call"))
      addTo(returned[buffer.at.op], buffer.memorySpace, size.value_or(0));
  }
  offsets.resize(sizes.size());
  for (const BufferId id : memory->buffers.ids()) {
    const Buffer &buffer = (*this)[id];
    const auto callee = buffer.callee.empty() ? callees.end() : callees.find(buffer.callee);
    if (callee == callees.end())
      continue;
    if (buffer.isLeftByCallee) {
      const auto left = callee->second->leaked.find(buffer.memorySpace);
      sizes[id] = left == callee->second->leaked.end() ? 0 : left->second;
      footprints[id] = piledUp(buffer, sizes[id]);
    } else {
      footprints[id] = sizes[id] = whileCalled(buffer, *callee->second, buffer.memorySpace);
    }
    // Bindings go by name, and the callee's values need not be what the call passes.
    exact &= callee->second->isExact() && !callee->second->usesBindings;
  }
  for (const BufferId id : memory->buffers.ids())
    if (const Buffer &buffer = (*this)[id]; buffer.isLeaked() || buffer.isLeftByCallee)
      addTo(leaked, buffer.memorySpace, footprints[id]);
    else if (const Bytes all = footprints[id]; buffer.losesEarlierTrips)
      addTo(leaked, buffer.memorySpace, all ? notNegative(*all - sizes[id].value_or(0)) : all);
}

std::vector<Claim> FunctionPlan::heldClaims(const std::vector<BufferId> &buffers) const {
  std::vector<Claim> claims;
  for (const BufferId id : buffers)
    for (const Interval &held : (*this)[id].held)
      claims.push_back({held, footprints[id].value_or(0), (*this)[id].arm});
  return claims;
}

void FunctionPlan::packPool(Pool &pool) {
  std::vector<BufferId> placed;
  std::vector<Claim> claims;
  for (const BufferId id : pool.buffers) {
    const Buffer &buffer = (*this)[id];
    if (!buffer.needed || !sizes[id])
      continue;
    // A loop that carries a buffer over needs the old one while it fills the new one.
    placed.push_back(id);
    claims.push_back({buffer.needed,
                      buffer.hold == LoopHold::Yielded ? plus(*sizes[id], *sizes[id]) : *sizes[id],
                      buffer.arm});
  }
  pool.lowerBound = occupancy(claims, memory->arms, memory->span).peak;
  const Packing packing = pack(claims, memory->arms, pool.lowerBound);
  pool.packed = packing.size;
  for (std::size_t index = 0; index < placed.size(); ++index)
    offsets[placed[index]] = packing.offsets[index];
  // A slab is shown as the compiler laid it out.
  if (placed.empty() || !(*this)[placed.front()].slabOffset)
    return;
  pool.packed = 0;
  for (const BufferId id : placed) {
    offsets[id] = (*this)[id].slabOffset;
    pool.packed = std::max(pool.packed, plus(offsets[id].value_or(0), sizes[id].value_or(0)));
  }
}

const Pool *FunctionPlan::mainPool() const {
  auto rank = [](const Pool &pool) {
    constexpr std::array order = {4, 2, 0, 1, 3};
    return std::pair(order.at(static_cast<std::size_t>(pool.storage)), pool.curve.peak);
  };
  return byPlace.empty() ? nullptr : &*std::ranges::max_element(byPlace, {}, rank);
}

const Pool *FunctionPlan::poolOf(BufferId id) const {
  const auto found = std::ranges::find_if(
      byPlace, [&](const Pool &pool) { return std::ranges::binary_search(pool.buffers, id); });
  return found == byPlace.end() ? nullptr : &*found;
}

Bytes FunctionPlan::peak(Storage storage) const {
  const bool isOpen = std::ranges::any_of(
      byPlace, [&](const Pool &pool) { return pool.storage == storage && pool.unsized > 0; });
  return isOpen ? Bytes() : knownPeak(storage);
}

std::vector<BufferId> FunctionPlan::aliveAt(const Pool &pool, OpId time) const {
  std::vector<BufferId> alive;
  std::ranges::copy_if(pool.buffers, std::back_inserter(alive),
                       [&](BufferId id) { return isHeldAt((*this)[id], time); });
  std::map<ArmId, std::int64_t> inArm;
  for (const BufferId id : alive)
    for (ArmId arm = (*this)[id].arm; arm; arm = memory->arms[arm].parent)
      inArm[arm] = plus(inArm[arm], footprints[id].value_or(0));
  std::map<OpId, ArmId> fullest;
  for (const auto &[arm, bytes] : inArm)
    if (ArmId &best = fullest[memory->arms[arm].choice]; !best || bytes > inArm[best])
      best = arm;
  std::erase_if(alive, [&](BufferId id) {
    for (ArmId arm = (*this)[id].arm; arm; arm = memory->arms[arm].parent)
      if (fullest[memory->arms[arm].choice] != arm)
        return true;
    return false;
  });
  std::ranges::stable_sort(alive, std::greater(), [&](BufferId id) { return footprints[id]; });
  return alive;
}

BufferId FunctionPlan::bufferOf(ValueId value) const {
  BufferId found;
  for (const BufferId id : memory->buffers.ids()) {
    if ((*this)[id].at.value == value && value)
      return id;
    if (!found && std::ranges::binary_search((*this)[id].views, value))
      found = id;
  }
  return found;
}

Interval FunctionPlan::waste(BufferId id) const {
  const Buffer &buffer = (*this)[id];
  if (buffer.held.empty() || (buffer.storage != Storage::Heap && buffer.storage != Storage::Stack))
    return {};
  const OpId end = std::ranges::max(buffer.held, {}, &Interval::last).last;
  const OpId first =
      buffer.needed ? OpId(buffer.needed.last.index() + 1) : buffer.held.front().first;
  return first < end ? Interval{first, end} : Interval();
}

MemoryPlan::MemoryPlan(std::shared_ptr<const MemoryFacts> facts, MemoryOptions options,
                       bool withPacking)
    : known(std::move(facts)), given(std::move(options)) {
  plans.reserve(known->functions.size());
  FunctionPlan::Callees done;
  for (const FunctionMemory &function : known->functions)
    done[function.name] = &plans.emplace_back(function, given, done, withPacking);
  std::ranges::sort(plans, {}, [](const FunctionPlan &plan) { return plan.facts().span.first; });
}

const FunctionPlan *MemoryPlan::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      plans, [&](const FunctionPlan &plan) { return plan.facts().name == name; });
  return found == plans.end() ? nullptr : &*found;
}

const FunctionPlan *MemoryPlan::around(OpId op) const {
  const auto found = std::ranges::find_if(
      plans, [&](const FunctionPlan &plan) { return plan.facts().span.contains(op); });
  return found == plans.end() ? nullptr : &*found;
}

const FunctionPlan *MemoryPlan::largest() const {
  return plans.empty() ? nullptr
                       : &*std::ranges::max_element(plans, {}, [](const FunctionPlan &plan) {
                           return plan.facts().buffers.size();
                         });
}

Bytes MemoryPlan::heapPeak(std::string_view name) const {
  Bytes highest = 0;
  for (const FunctionPlan &plan : plans)
    if (name.empty() || plan.facts().name == name) {
      const Bytes own = plan.peak(Storage::Heap);
      highest = highest && own ? std::max(highest, own) : Bytes();
    }
  return highest;
}

std::set<std::string> MemoryPlan::symbols() const {
  std::set<std::string> found;
  for (const FunctionMemory &function : known->functions)
    for (const Buffer &buffer : function.buffers) {
      buffer.bytes.collectSymbols(found);
      buffer.trips.collectSymbols(found);
    }
  return found;
}

} // namespace bufscope
