#include "core/engine/iree/Conversion.h"

#include "core/engine/external/Replay.h"
#include "core/engine/ir/Tags.h"
#include "core/engine/iree/Ops.h"
#include "core/engine/iree/Reasons.h"

#include <set>

namespace bufscope::iree {
namespace {

using llvm::StringRef;
using mlir::Operation;
using mlir::Value;
using Motion = Conversion::Motion;

bool isInExecutable(Operation *op) {
  Operation *function = functionAround(op);
  return function && function->getParentOp() && function->getParentOp()->getParentOp();
}

bool isListed(Operation *op) {
  const StringRef name = op->getName().getStringRef();
  if (isInExecutable(op))
    return isFunction(op);
  return functionAround(op) && (name.starts_with("flow.") || name.starts_with("hal.tensor."));
}

class Reader {
public:
  Reader(Inquiry &inquiry, const State &before, const State &after, const State &last)
      : inquiry(inquiry), before(before), after(after), last(last) {}

  std::vector<Conversion::Entry> read(Operation *replayed) && {
    pairOps(replayed);
    for (const Allocation &allocation : listAllocations(last).items)
      if (movesBytes(allocation.kind) && iree::asBufferOp(last[allocation.at.op]))
        credit(allocation);
    for (Operation *op : after.allOps())
      if (const std::string launched = launchedBy(op); !launched.empty())
        launches[launched].push_back(op);
      else if (isFunction(op) && isInExecutable(op))
        kernels[symbolName(op)] = op;
    std::vector<Conversion::Entry> entries;
    for (Operation *op : before.allOps())
      if (isListed(op))
        entries.push_back(isFunction(op) ? describeKernel(op) : describe(op));
    return entries;
  }

private:
  void pairOps(Operation *replayed) {
    const std::optional<Numbering> twins =
        replayed ? std::optional<Numbering>(replayed) : std::nullopt;
    const bool agrees =
        twins && llvm::equal(twins->allOps(), after.allOps(), [](Operation *twin, Operation *real) {
          return twin->getName().getStringRef() == real->getName().getStringRef();
        });
    for (const OpId id : after.allOps().ids()) {
      const OpId origin = agrees ? originInReplay((*twins)[id]) : OpId();
      Operation *op = after[id];
      if (Operation *from =
              before.allOps().contains(origin) ? before[origin] : forerunnerIn(before, op);
          from && op->getName().getStringRef().starts_with("stream.")) {
        made[from].push_back(op);
        makers[op] = from;
      }
    }
  }

  void credit(const Allocation &copy) {
    Operation *op = last[copy.at.op];
    Operation *forerunner = forerunnerIn(after, op);
    if (Operation *from = makers.lookup(forerunner ? forerunner : writerOfClone(op)))
      copies[from].push_back(copy);
    else
      strays.insert(sourceKey(op->getLoc()));
  }

  /// Copy-on-write adds a clone for the op that writes it.
  Operation *writerOfClone(Operation *copy) {
    for (const OpKey key : llvm::reverse(lineage(copy->getLoc())))
      if (const Transition *birth = key.isFromSource() ? nullptr : inquiry.birthOf(key))
        if (Operation *clone = inquiry.state(birth->after)->find(key);
            is(clone, "stream.async.clone") && clone->hasOneUse())
          return forerunnerIn(after, *clone->user_begin());
    return nullptr;
  }

  /// The step after which nothing descends from the copy `op`.
  StepId removerOf(Operation *op) {
    for (const Transition &change : inquiry.transitions())
      if (change.before >= after.id() && change.after <= last.id() &&
          !copiesIn(change.after).contains(op))
        return change.step;
    return {};
  }

  const llvm::DenseSet<Operation *> &copiesIn(StateId id) {
    const auto [known, isNew] = survivors.try_emplace(id);
    if (const State *state = isNew ? inquiry.state(id) : nullptr)
      for (Operation *op : state->allOps())
        if (iree::asBufferOp(op))
          known->second.insert(forerunnerIn(after, op));
    return known->second;
  }

  Conversion::Entry describe(Operation *op) {
    Conversion::Entry entry{.from = named(before, op),
                            .function = symbolName(functionAround(op)),
                            .copies = copies.lookup(op)};
    entry.from.label = before.labelOf(op);
    for (Operation *part : made.lookup(op)) {
      entry.made.push_back(after.ref(part));
      if (is(part, "stream.tensor.splat") || is(part, "stream.tensor.fill"))
        entry.motion = Motion::Fills;
      if (iree::asBufferOp(part) && entry.copies.empty()) {
        entry.motion = Motion::Removed;
        entry.removedBy = removerOf(part);
      }
      if (!launchedBy(part).empty())
        describeDispatch(part, entry);
    }
    if (!entry.copies.empty())
      entry.motion = Motion::Copies;
    else if (entry.made.empty() || strays.contains(sourceKey(op->getLoc())))
      entry.motion = strays.contains(sourceKey(op->getLoc())) ? Motion::Unknown : Motion::None;
    for (Operation *user : op->getUsers())
      if (entry.motion == Motion::Removed && is(op, "flow.tensor.slice") &&
          is(user, "flow.tensor.update") && copies.contains(user) &&
          segment(user, 3).front() == op->getResult(0)) {
        entry.motion = Motion::Merged;
        entry.partner = before.ref(user);
      }
    return entry;
  }

  void describeDispatch(Operation *dispatch, Conversion::Entry &entry) const {
    if (Operation *kernel = kernels.lookup(launchedBy(dispatch)))
      entry.linked.push_back(after.ref(kernel));
    const auto encodings = dispatch->getAttrOfType<mlir::ArrayAttr>("result_encodings");
    for (const mlir::OpResult result : dispatch->getResults()) {
      const mlir::OpOperand *tied = writtenInto(result);
      const auto type =
          encodings ? llvm::dyn_cast<mlir::TypeAttr>(encodings[result.getResultNumber()]) : nullptr;
      entry.outputs.push_back({after.ref(result), tied ? named(after, tied->get()) : Ref(),
                               type ? Sizer(after.root()).logicalBytes(type.getValue()) : Bytes()});
    }
  }

  Conversion::Entry describeKernel(Operation *function) const {
    const std::string name = symbolName(function);
    Conversion::Entry entry{.from = before.ref(function), .function = name, .isExecutable = true};
    Operation *kernel = kernels.lookup(name);
    if (!kernel)
      return entry;
    const std::vector<Operation *> sites = launches.lookup(name);
    entry.made.push_back(after.ref(kernel));
    for (Operation *site : sites)
      entry.linked.push_back(named(after, site));
    kernel->walk([&](Operation *op) {
      if (!is(op, "stream.binding.subspan"))
        return;
      entry.made.push_back(after.ref(op));
      Conversion::Binding &binding =
          entry.bindings.emplace_back(after.ref(op->getOperand(0)), after.ref(op->getResult(0)));
      for (const Value size : op->getOperands().drop_front(2))
        binding.dimensions.push_back({after.ref(size), capturedFor(size, sites)});
    });
    return entry;
  }

  std::vector<Ref> capturedFor(Value size, const std::vector<Operation *> &sites) const {
    for (Operation *op = size.getDefiningOp();
         is(op, "iree_tensor_ext.dispatch.workload.ordinal") || is(op, "util.assume.int");
         op = size.getDefiningOp())
      size = op->getOperand(llvm::cast<mlir::OpResult>(size).getResultNumber());
    std::vector<Ref> captured;
    if (const auto argument = llvm::dyn_cast<mlir::BlockArgument>(size))
      for (Operation *site : sites)
        if (const mlir::OperandRange passed = segment(site, 1);
            argument.getArgNumber() < passed.size())
          if (const Ref ref = after.ref(passed[argument.getArgNumber()]);
              !llvm::is_contained(captured, ref))
            captured.push_back(ref);
    return captured;
  }

  Inquiry &inquiry;
  const State &before;
  const State &after;
  const State &last;
  llvm::DenseMap<Operation *, std::vector<Operation *>> made;
  llvm::DenseMap<Operation *, Operation *> makers;
  llvm::DenseMap<Operation *, std::vector<Allocation>> copies;
  /// The origins of the last copies whose trail is lost.
  std::set<OpKey> strays;
  std::map<StateId, llvm::DenseSet<Operation *>> survivors;
  llvm::StringMap<std::vector<Operation *>> launches;
  llvm::StringMap<Operation *> kernels;
};

} // namespace

Result<Conversion> readConversion(Inquiry &inquiry, const Step &step, Operation *replayed) {
  const Step *lastOnHost = &step;
  for (const Step &later : inquiry.run().steps)
    if (!later.parent && later.status == Status::Ok && later.fidelity == Fidelity::Followed &&
        later.after > step.after && later.pass != codegenPhase)
      lastOnHost = &later;
  const State *before = inquiry.state(step.before);
  const State *after = inquiry.state(step.after);
  const State *last = inquiry.state(lastOnHost->after);
  if (!before || !after || !last)
    return unavailableState();
  return Conversion{step.id, lastOnHost->id,
                    Reader(inquiry, *before, *after, *last).read(replayed)};
}

} // namespace bufscope::iree
