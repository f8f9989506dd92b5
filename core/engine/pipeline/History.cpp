#include "core/engine/pipeline/History.h"

#include "core/engine/pipeline/Packing.h"

namespace bufscope {
namespace {

constexpr std::size_t recentCount = 8;

void applyPatches(mlir::Operation *root, const std::vector<Patch> &patches) {
  auto outer = llvm::to_vector(llvm::make_pointer_range(root->getRegion(0).getOps()));
  for (const Patch &patch : patches) {
    if (patch.path.empty() || patch.path.front() >= outer.size())
      continue;
    mlir::Operation *&around = outer[patch.path.front()];
    mlir::Operation *old = opAtPath(around, OpPath(patch.path.begin() + 1, patch.path.end()));
    mlir::Operation *fresh = patch.op->get();
    // A pass that adds functions while it runs pipelines on them can leave a path stale.
    if (!old || old->getName() != fresh->getName() || symbolName(old) != symbolName(fresh) ||
        fresh->getNumOperands() > 0 || !old->use_empty())
      continue;
    fresh = &*old->getBlock()->getOperations().insert(old->getIterator(), fresh->clone());
    around = around == old ? fresh : around;
    old->erase();
  }
}

} // namespace

StateId History::add(SharedOp root, std::int64_t opCount) {
  StateId id;
  {
    const std::scoped_lock lock(mutex);
    id = states.add(Whole{std::move(root), opCount});
  }
  keepWithinBudget();
  return id;
}

StateId History::add(StateId base, std::vector<Patch> patches) {
  const std::scoped_lock lock(mutex);
  return states.add(Patched{base, std::move(patches)});
}

/// Packs the oldest states. Only the adding thread changes the table, so it may read it unlocked.
void History::keepWithinBudget() {
  std::int64_t held = 0;
  for (std::size_t index = states.size(); index-- > 0;) {
    Stored &stored = states[StateId(index)];
    const Whole *whole = std::get_if<Whole>(&stored);
    held += whole ? whole->opCount : 0;
    if (!whole || !whole->root || held <= opBudget)
      continue;
    auto packed = std::make_shared<const std::string>(packState(whole->root->get()));
    const std::scoped_lock lock(mutex);
    if (!packed->empty())
      stored = std::move(packed);
  }
}

StateId History::nextState() const {
  const std::scoped_lock lock(mutex);
  return states.nextId();
}

bool History::isPatched(StateId id) const {
  const std::scoped_lock lock(mutex);
  return std::holds_alternative<Patched>(states[id]);
}

SharedOp History::ir(StateId id) const {
  std::vector<Patched> layers;
  Stored stored;
  {
    const std::scoped_lock lock(mutex);
    if (!states.contains(id))
      return nullptr;
    for (stored = states[id]; std::holds_alternative<Patched>(stored);
         stored = states[layers.back().base])
      layers.push_back(std::get<Patched>(stored));
  }
  const Whole *whole = std::get_if<Whole>(&stored);
  if (whole && layers.empty())
    return whole->root;
  OwnedOp root =
      whole ? whole->root->get()->clone() : unpackState(*std::get<Packed>(stored), context);
  if (!root)
    return nullptr;
  for (const Patched &layer : llvm::reverse(layers))
    applyPatches(root.get(), layer.patches);
  return std::make_shared<OwnedOp>(std::move(root));
}

Result<std::shared_ptr<const State>> History::state(StateId id) const {
  auto make = [this, id]() -> std::shared_ptr<const State> {
    SharedOp root = ir(id);
    return root ? std::make_shared<const State>(id, view ? view(root) : std::move(root), source)
                : nullptr;
  };
  std::unique_lock lock(mutex);
  const auto isIt = [id](const auto &entry) { return entry.first == id; };
  const auto known = std::ranges::find_if(recent, isIt);
  const auto made =
      known == recent.end() ? std::async(std::launch::deferred, make).share() : known->second;
  std::erase_if(recent, isIt);
  recent.emplace_front(id, made);
  recent.resize(std::min(recent.size(), recentCount));
  lock.unlock();
  if (made.get())
    return made.get();
  lock.lock();
  std::erase_if(recent, isIt);
  return Error{"the IR of this step is no longer available; run the pipeline again"};
}

void History::put(const Step &step) {
  const std::scoped_lock lock(mutex);
  recorded.put(step.id, step);
}

StepId History::nextStep() const {
  const std::scoped_lock lock(mutex);
  return recorded.nextId();
}

Step History::step(StepId id) const {
  const std::scoped_lock lock(mutex);
  return recorded.contains(id) ? recorded[id] : Step();
}

Steps History::steps() const {
  const std::scoped_lock lock(mutex);
  return recorded;
}

void History::truncate(StepId firstStep, StateId firstState) {
  const std::scoped_lock lock(mutex);
  recorded.resize(std::min(recorded.size(), firstStep.index()));
  states.resize(std::min(states.size(), firstState.index()));
  recent.clear();
}

} // namespace bufscope
