#include "core/engine/pipeline/Tracker.h"

#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"

#include <llvm/Support/xxhash.h>
#include <mlir/IR/Threading.h>

namespace bufscope {
namespace {

using mlir::Operation;

/// MLIR's own fingerprint is a SHA-1, which costs as much as a small pass.
class Hash {
public:
  void add(std::uint64_t bits) {
    state = (state ^ bits) * 0x9E3779B97F4A7C15ULL;
    state ^= state >> 29U;
  }
  void add(const void *address) { add(reinterpret_cast<std::uintptr_t>(address)); }
  std::uint64_t value() const { return state; }

private:
  std::uint64_t state = 1;
};

/// What the op is, apart from where it stands and what it uses.
std::uint64_t contentOf(Operation *op) {
  Hash hash;
  hash.add(op->getName().getAsOpaquePointer());
  hash.add(op->getRawDictionaryAttrs().getAsOpaquePointer());
  if (op->getPropertiesStorageSize() > 0)
    hash.add(static_cast<std::size_t>(op->hashProperties()));
  for (const mlir::Type type : op->getResultTypes())
    hash.add(type.getAsOpaquePointer());
  return hash.value();
}

bool hasScalarResult(Operation *op) {
  return op->getNumResults() > 0 && op->getNumRegions() == 0 &&
         !llvm::isa<mlir::ShapedType>(op->getResult(0).getType());
}

using IsKnown = llvm::function_ref<bool(Operation *, std::uint64_t content)>;

/// What a walk over some ops has found.
struct Tally {
  Hash fingerprint;
  Hash shape;
  Totals totals;
  std::vector<Operation *> strangers;

  void add(Operation *op, const Sizer &sizer, IsKnown isKnown) {
    const std::uint64_t content = contentOf(op);
    fingerprint.add(content);
    fingerprint.add(op);
    fingerprint.add(op->getBlock());
    for (const mlir::Value operand : op->getOperands())
      fingerprint.add(operand.getAsOpaquePointer());
    for (const mlir::Block *successor : op->getSuccessors())
      fingerprint.add(successor);
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region)
        for (const mlir::Type type : block.getArgumentTypes())
          fingerprint.add(type.getAsOpaquePointer());
    shape.add(llvm::xxh3_64bits(op->getName().getStringRef()));
    shape.add((std::uint64_t{op->getNumOperands()} << 32U) | op->getNumResults());
    count(op, sizer, totals);
    if (!isKnown(op, content))
      strangers.push_back(op);
  }

  void append(const Tally &later) {
    fingerprint.add(later.fingerprint.value());
    shape.add(later.shape.value());
    totals += later.totals;
    llvm::append_range(strangers, later.strangers);
  }

  Measure measure() const {
    Hash sized = shape;
    sized.add(static_cast<std::uint64_t>(totals.allocatedBytes));
    sized.add(static_cast<std::uint64_t>(totals.copiedBytes));
    return {fingerprint.value(), sized.value(), totals};
  }
};

/// The functions of a module are walked on all cores. The outcome does not depend on their number.
Tally tally(Operation *root, IsKnown isKnown) {
  constexpr std::size_t functionsInBatch = 16;
  std::vector<Operation *> inside;
  for (mlir::Region &region : root->getRegions())
    llvm::append_range(inside, llvm::make_pointer_range(region.getOps()));
  const std::size_t size = root->getParentOp() ? inside.size() + 1 : functionsInBatch;
  std::vector<Tally> batches(llvm::divideCeil(inside.size(), size));
  mlir::parallelFor(root->getContext(), 0, batches.size(), [&](std::size_t index) {
    const Sizer sizer(root);
    Tally batch;
    for (Operation *outer : llvm::ArrayRef(inside).drop_front(index * size).take_front(size))
      outer->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) { batch.add(op, sizer, isKnown); });
    batches[index] = std::move(batch);
  });
  Tally whole;
  whole.add(root, Sizer(root), isKnown);
  for (const Tally &batch : batches)
    whole.append(batch);
  return whole;
}

} // namespace

Measure measure(Operation *root) {
  return tally(root, [](Operation *, std::uint64_t) { return true; }).measure();
}

Tracker::Sighting &Tracker::sighting(OpKey key) {
  if (sightings.size() <= key.madeBy.index())
    sightings.resize(key.madeBy.index() + 1);
  std::vector<Sighting> &ofStep = sightings[key.madeBy.index()];
  if (ofStep.size() <= key.serial)
    ofStep.resize(key.serial + 1);
  return ofStep[key.serial];
}

void Tracker::see(Operation *op, std::uint64_t content) {
  sighting(keyOf(op)) = {
      op, op->getName().getTypeID(), content, hasScalarResult(op), round, op->getLoc()};
}

void Tracker::reset(Operation *root) {
  sightings.clear();
  ++round;
  const Tally found = tally(root, [](Operation *op, std::uint64_t) { return !keyOf(op); });
  for (Operation *op : found.strangers)
    see(op, contentOf(op));
  measured = found.measure();
}

/// Threads may call it at once, since only the op that a sighting is of changes it.
bool Tracker::seeAgain(Operation *op, std::uint64_t content) {
  const OpKey key = keyOf(op);
  if (!key || key.madeBy.index() >= sightings.size() ||
      key.serial >= sightings[key.madeBy.index()].size())
    return false;
  Sighting &last = sightings[key.madeBy.index()][key.serial];
  if (last.op != op || last.round + 1 != round || last.name != op->getName().getTypeID() ||
      (last.content != content && last.isScalar != hasScalarResult(op)))
    return false;
  last.round = round;
  last.content = content;
  return true;
}

bool Tracker::update(Operation *root, StepId step) {
  ++round;
  const Tally found = tally(root, std::bind_front(&Tracker::seeAgain, this));
  adopt(found.strangers, step);
  const Measure now = found.measure();
  return std::exchange(measured, now).fingerprint != now.fingerprint || !found.strangers.empty();
}

/// A pass that rebuilds an op, as One-Shot does with a loop, has not made a new one. But the scalar
/// `arith.addf` in a new `linalg.generic` is not the `arith.addf` on tensors that it came from.
bool Tracker::inheritsIdentity(Operation *op) {
  const OpKey key = keyOf(op);
  if (!key)
    return false;
  const Sighting &last = sighting(key);
  return last.round + 1 == round && last.name == op->getName().getTypeID() &&
         last.isScalar == hasScalarResult(op) &&
         (!op->hasTrait<mlir::OpTrait::ConstantLike>() || last.content == contentOf(op));
}

void Tracker::adopt(llvm::ArrayRef<Operation *> strangers, StepId step) {
  // A replacement is built after its helpers, so the last candidate inherits.
  std::vector<Operation *> unknown;
  for (Operation *op : llvm::reverse(strangers)) {
    if (inheritsIdentity(op))
      see(op, contentOf(op));
    else
      unknown.push_back(op);
  }

  // The folder erases the location of a constant that it moves, and `strip-debuginfo` of all ops.
  llvm::DenseMap<Operation *, const Sighting *> missing;
  if (llvm::any_of(unknown,
                   [](Operation *op) { return llvm::isa<mlir::UnknownLoc>(op->getLoc()); }))
    for (const std::vector<Sighting> &ofStep : sightings)
      for (const Sighting &last : ofStep)
        if (last.op && last.round + 1 == round)
          missing[last.op] = &last;
  for (Operation *&op : unknown)
    if (const Sighting *last = missing.lookup(op);
        last && llvm::isa<mlir::UnknownLoc>(op->getLoc()) && last->content == contentOf(op)) {
      op->setLoc(last->tag);
      see(op, last->content);
      op = nullptr;
    }

  auto serial = static_cast<std::uint32_t>(
      step.index() < sightings.size() ? sightings[step.index()].size() : 0);
  for (Operation *op : llvm::reverse(unknown))
    if (op) {
      op->setLoc(tagged({step, serial++}, op->getLoc()));
      see(op, contentOf(op));
    }
}

} // namespace bufscope
