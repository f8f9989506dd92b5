#include "core/engine/causes/Empties.h"

#include "core/engine/causes/Anchor.h"
#include "core/engine/causes/Conflicts.h"
#include "core/engine/ir/Sizes.h"
#include "core/engine/ir/Tags.h"

#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/IR/Dominance.h>
#include <mlir/IR/TypeUtilities.h>
#include <mlir/Interfaces/CastInterfaces.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

#include <deque>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;
using Outcome = EmptyVerdict::Outcome;

/// A way from one use of an empty tensor to the source of an insert or materialize op.
struct Route {
  Anchor anchor;
  /// From the anchor's source back to the first user's result.
  std::vector<Value> values;
  /// The first thing on it at which the pass stops looking.
  std::optional<Outcome> obstacle;
  Operation *blocker = nullptr;
};

using Routes = llvm::DenseMap<OpOperand *, Route>;

std::optional<Outcome> obstacleAt(const Decided &decided, DecisionId id, Value result) {
  const Value operand = decided.ir()[decided[id].value];
  if (operand.getType() != result.getType() && !result.getDefiningOp<mlir::CastOpInterface>() &&
      !result.getDefiningOp<mlir::tensor::ExtractSliceOp>())
    return Outcome::TypeChange;
  if (decided.equivalentInto(result) != id &&
      !result.getDefiningOp<mlir::tensor::ExtractSliceOp>() && ownerOf(result)->getNumRegions() > 0)
    return std::nullopt;
  if (decided.equivalentInto(result) != id)
    return Outcome::NotEquivalent;
  return std::nullopt;
}

/// Searches back from `anchor` along all that its source may alias.
void addRoutes(const Decided &decided, const Anchor &anchor, Routes &routes) {
  struct Visit {
    OpOperand *operand;
    /// The visit nearer to the anchor from which this one was reached.
    const Visit *from;
    std::optional<Outcome> obstacle;
    Operation *blocker;
  };
  OpOperand &source = *anchor.source;
  const DecisionId onSource = decided.on(source);
  const bool inPlace = !onSource || decided[onSource].inPlace();
  std::deque<Visit> visits{
      {&source, nullptr, inPlace ? std::nullopt : std::optional(Outcome::NotInPlace), anchor.op}};
  llvm::DenseSet<Value> seen;
  for (std::size_t index = 0; index < visits.size(); ++index) {
    const Visit &visit = visits[index];
    const Value value = visit.operand->get();
    if (value.getDefiningOp<mlir::tensor::EmptyOp>()) {
      Route route{.anchor = anchor, .obstacle = visit.obstacle, .blocker = visit.blocker};
      for (const Visit *back = visit.from; back; back = back->from)
        route.values.push_back(back->operand->get());
      const auto [known, isNew] = routes.try_emplace(visit.operand, route);
      if (!isNew && known->second.obstacle && !route.obstacle)
        known->second = std::move(route);
    } else if (seen.insert(value).second) {
      // A slice of a loop's own argument goes back where it came from, and is no route.
      auto isSliced = [&] {
        const Visit *back = visit.from;
        while (back && !back->operand->get().getDefiningOp<mlir::tensor::ExtractSliceOp>())
          back = back->from;
        return back != nullptr;
      };
      auto loop = llvm::dyn_cast<mlir::LoopLikeOpInterface>(ownerOf(value));
      const auto argument = llvm::dyn_cast<mlir::BlockArgument>(value);
      if (OpOperand *init =
              loop && argument && !isSliced() ? loop.getTiedLoopInit(argument) : nullptr)
        visits.push_back({init, &visit, Outcome::Unknown, loop});
      for (const DecisionId id : decided.into(value)) {
        const auto obstacle = visit.obstacle ? visit.obstacle : obstacleAt(decided, id, value);
        visits.push_back({&decided.ir()[decided[id].use], &visit, obstacle,
                          visit.obstacle ? visit.blocker : ownerOf(value)});
      }
    }
  }
}

/// The verdicts at one step: an elimination, or a One-Shot step for what no elimination saw.
class Judge {
public:
  Judge(Inquiry &inquiry, const Step &step, const State &before, const State *after)
      : inquiry(inquiry), step(step), before(before), after(after), sizer(before.root()) {}

  void judgeAll(EmptyVerdicts &verdicts) {
    std::vector<Operation *> empties;
    std::vector<Anchor> anchors;
    for (const OpPath &path : step.targets)
      if (Operation *target = opAtPath(before.root(), path))
        target->walk([&](Operation *op) {
          const auto known = verdicts.find(keyOf(op));
          const bool isOpen = known == verdicts.end() || (after && !known->second->isReplaced());
          if (llvm::isa<mlir::tensor::EmptyOp>(op) && isOpen)
            empties.push_back(op);
          else if (auto anchor = Anchor::of(op))
            anchors.push_back(*anchor);
        });
    const Decided *decided =
        empties.empty() || anchors.empty() ? nullptr : inquiry.decided(step.id);
    routesAreKnown = (decided && !decided->analysis().skipped) || anchors.empty();
    if (decided)
      for (const Anchor &anchor : anchors)
        addRoutes(*decided, anchor, routes);
    for (Operation *empty : empties)
      verdicts.insert_or_assign(keyOf(empty), judge(empty));
  }

private:
  /// What the pass put in the place of `use`; null if it left it alone.
  Value replacementOf(OpOperand &use) const {
    Operation *user = after ? after->find(keyOf(use.getOwner())) : nullptr;
    const Value now = user && user->getNumOperands() == use.getOwner()->getNumOperands()
                          ? user->getOperand(use.getOperandNumber())
                          : Value();
    return now && !now.getDefiningOp<mlir::tensor::EmptyOp>() &&
                   keyOf(ownerOf(now)) != keyOf(ownerOf(use.get()))
               ? now
               : Value();
  }

  EmptyVerdict judge(Operation *empty) {
    EmptyVerdict verdict{.outcome = Outcome::Unused,
                         .step = after ? step.id : StepId(),
                         .empty = before.ref(empty->getResult(0)),
                         .function = symbolName(functionAround(empty)),
                         .bytes = sizer.logicalBytes(empty->getResult(0).getType())};
    llvm::SmallVector<OpOperand *> uses;
    for (OpOperand &use : empty->getUses())
      if (!llvm::isa<mlir::tensor::DimOp>(use.getOwner()))
        uses.push_back(&use);
    if (uses.empty())
      return verdict;
    llvm::sort(uses, [&](OpOperand *a, OpOperand *b) { return before.idOf(*a) < before.idOf(*b); });
    auto isReplaced = [&](OpOperand *use) { return static_cast<bool>(replacementOf(*use)); };
    const auto replaced = llvm::find_if(uses, isReplaced);
    const auto routed = llvm::find_if(uses, [&](OpOperand *use) { return routes.contains(use); });
    OpOperand &use = **(replaced != uses.end() ? replaced
                        : routed != uses.end() ? routed
                                               : uses.begin());
    verdict.user = before.ref(use.getOwner());
    const auto route = routes.find(&use);
    if (route != routes.end())
      describe(route->second, verdict);

    if (replaced == uses.end()) {
      const Outcome unrouted = routesAreKnown ? Outcome::NoAnchor : Outcome::Unknown;
      verdict.outcome = route == routes.end() ? unrouted : whyKept(route->second, use, verdict);
    } else if (const auto kept = llvm::find_if_not(uses, isReplaced); kept != uses.end()) {
      verdict.outcome = Outcome::OtherUse;
      verdict.blocker = before.ref((*kept)->getOwner());
    } else {
      verdict.conflict = laterConflict(use);
      verdict.outcome = verdict.conflict ? Outcome::ReplacedOutOfPlace : Outcome::Replaced;
    }
    return verdict;
  }

  void describe(Route &route, EmptyVerdict &verdict) const {
    verdict.anchor = before.ref(route.anchor.op);
    verdict.destination = before.ref(route.anchor.destination->get());
    for (const Value value : route.values)
      verdict.chain.push_back(before.ref(value));
  }

  Outcome whyKept(Route &route, OpOperand &use, EmptyVerdict &verdict) const {
    if (route.obstacle) {
      verdict.blocker = before.ref(route.blocker);
      return *route.obstacle;
    }
    if (!after)
      return Outcome::NotRun;
    if (auto left = llvm::dyn_cast_or_null<mlir::bufferization::MaterializeInDestinationOp>(
            after->find(keyOf(route.anchor.op)));
        left && llvm::isa<mlir::BaseMemRefType>(left.getDest().getType()) && !left.getRestrict()) {
      verdict.blocker = verdict.anchor;
      return Outcome::NoRestrict;
    }
    // The pass moves pure computations up, so of the late values, those that it cannot move count.
    const mlir::DominanceInfo dominance;
    Value late;
    for (const Value needed : route.anchor.needed)
      if (isPinned(needed, use.getOwner(), dominance) && !late)
        late = needed;
    if (late) {
      verdict.blocker = before.ref(late);
      return Outcome::LateValue;
    }
    const Value destination = route.anchor.destination->get();
    if (destination == use.get()) {
      verdict.blocker = verdict.anchor;
      return Outcome::OtherUse;
    }
    if (llvm::isa<mlir::ShapedType>(destination.getType()) &&
        mlir::getElementTypeOrSelf(destination) != mlir::getElementTypeOrSelf(use.get())) {
      verdict.blocker = route.values.empty() ? verdict.anchor : before.ref(route.values.back());
      return Outcome::TypeChange;
    }
    return Outcome::Unknown;
  }

  /// Whether `needed` comes after `user`, and rests on something that cannot be moved above it.
  static bool isPinned(Value needed, Operation *user, const mlir::DominanceInfo &dominance) {
    llvm::SetVector<Value> inputs;
    inputs.insert(needed);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (dominance.properlyDominates(inputs[index], user))
        continue;
      Operation *producer = inputs[index].getDefiningOp();
      if (!producer || producer == user || producer->getBlock() != user->getBlock() ||
          !mlir::isPure(producer))
        return true;
      producer->walk([&](Operation *inner) {
        for (const Value operand : inner->getOperands())
          if (!producer->isAncestor(ownerOf(operand)))
            inputs.insert(operand);
      });
    }
    return false;
  }

  /// Why the slice that replaced `use` still gets a buffer of its own, if it does.
  std::optional<OutOfPlace> laterConflict(OpOperand &use) {
    const std::vector<StepId> oneShots = inquiry.run().stepsWith(StepRole::OneShot);
    const auto next = std::ranges::upper_bound(oneShots, step.id);
    const bool ran = next != oneShots.end() && inquiry.step(*next).status == Status::Ok;
    const Decided *decided = ran ? inquiry.decided(*next) : nullptr;
    Operation *user = decided ? decided->ir().find(keyOf(use.getOwner())) : nullptr;
    if (!user || user->getNumOperands() != use.getOwner()->getNumOperands())
      return std::nullopt;
    OpOperand &operand = user->getOpOperand(use.getOperandNumber());
    DecisionId id = decided->on(operand);
    if (id && !(*decided)[id].outOfPlace() && operand.get().getDefiningOp() &&
        keyOf(ownerOf(operand.get())).madeBy == step.id)
      id = decided->rootOf(operand.get()).outOfPlace;
    if (!id || !(*decided)[id].outOfPlace())
      return std::nullopt;
    return investigate(inquiry, *decided, id);
  }

  Inquiry &inquiry;
  const Step &step;
  const State &before;
  /// Null unless the step is an elimination.
  const State *after;
  Sizer sizer;
  Routes routes;
  bool routesAreKnown = true;
};

} // namespace

EmptyVerdicts judgeEmpties(Inquiry &inquiry, StepId last) {
  EmptyVerdicts verdicts;
  for (const Step &step : inquiry.run().steps) {
    if (step.role == StepRole::Other || step.role == StepRole::StreamCopies ||
        step.status != Status::Ok || step.after > inquiry.step(last).after)
      continue;
    const State *before = inquiry.state(step.before);
    const State *after =
        step.role == StepRole::EmptyElimination ? inquiry.state(step.after) : nullptr;
    if (before)
      Judge(inquiry, step, *before, after).judgeAll(verdicts);
  }
  return verdicts;
}

} // namespace bufscope
