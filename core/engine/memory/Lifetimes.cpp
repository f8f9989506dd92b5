#include "core/engine/memory/Lifetimes.h"

#include "core/engine/inplace/Order.h"
#include "core/engine/ir/Buffers.h"
#include "core/engine/ir/Census.h"
#include "core/engine/ir/Tags.h"
#include "core/engine/memory/Arms.h"
#include "core/engine/memory/Blocks.h"
#include "core/engine/memory/Extents.h"
#include "core/engine/memory/Hoisting.h"
#include "core/engine/memory/Reuse.h"

#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/IR/Dominance.h>
#include <mlir/Interfaces/FunctionInterfaces.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

#include <unordered_map>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using Touch = BufferUses::Touch;

constexpr std::size_t mostTenants = 4;

/// What is shared by the readers of all functions.
struct Context {
  const State &ir;
  const Steps &steps;
  Extents extents;
  Callees callees;
  std::unordered_map<const void *, std::string> typeTexts;
};

class FunctionReader {
public:
  FunctionReader(Context &context, Operation *function)
      : context(context), ir(context.ir), function(function), clock(ir, function),
        flow(function, context.callees) {}

  FunctionMemory read(bool inFull) && {
    memory = {.name = symbolName(function),
              .at = ir.ref(function),
              .key = keyOf(function),
              .span = {clock.startOf(function), clock.endOf(function)},
              .signature =
                  typeText(llvm::cast<mlir::FunctionOpInterface>(function).getFunctionType())};
    for (const mlir::BlockArgument argument : function->getRegion(0).getArguments())
      addArgument(argument);
    for (const OpId id :
         IdRange<OpId>{OpId(memory.span.first.index() + 1), OpId(memory.span.last.index() + 1)})
      addOp(ir[id]);
    for (const Buffer &buffer : memory.buffers)
      if (buffer.storage == Storage::Heap || buffer.storage == Storage::Stack)
        summary.memorySpaces.insert(buffer.memorySpace);
    context.callees.add(function, std::move(summary));
    if (inFull) {
      addReuse();
      addBlocks(ir, clock, function, memory);
    }
    return std::move(memory);
  }

private:
  void addArgument(mlir::BlockArgument argument) {
    if (!isBuffer(argument) && !isTensor(argument))
      return;
    Buffer buffer = describe(argument, Storage::Argument);
    buffer.argumentIndex = static_cast<int>(argument.getArgNumber());
    const BufferUses uses = follow(argument, buffer);
    buffer.held = {memory.span};
    if (buffer.needed)
      buffer.needed.first = memory.span.first;
    summary.arguments[argument.getArgNumber()] = {
        .reads = llvm::any_of(uses.accesses,
                              [](const Touch &t) {
                                return t.reads && !t.op->hasTrait<mlir::OpTrait::IsTerminator>();
                              }),
        .writes = llvm::any_of(uses.accesses, std::mem_fn(&Touch::writes)),
        .frees = !uses.frees.empty(),
        .escapes = uses.escapes,
        .results = llvm::to_vector<1>(uses.returnedAs)};
    add(argument, std::move(buffer));
  }

  void addOp(Operation *op) {
    const bool isCall = llvm::isa<mlir::CallOpInterface>(op);
    if (isCall || (op->hasTrait<mlir::OpTrait::ReturnLike>() && op->getParentOp() == function))
      memory.boundaries.push_back(
          {ir.ref(op), keyOf(op),
           typeText(mlir::FunctionType::get(op->getContext(), op->getOperandTypes(),
                                            op->getResultTypes()))});
    if (isCall)
      addCall(op);
    for (const mlir::OpResult result : op->getResults()) {
      if (isTensor(result) || op->hasTrait<mlir::OpTrait::ConstantLike>() ||
          llvm::isa<mlir::memref::GetGlobalOp>(op))
        addUnallocated(result);
      else if (isBuffer(result) &&
               (isCall ? isFresh(op, result)
                       : mlir::hasEffect<mlir::MemoryEffects::Allocate>(op, result)))
        addAllocation(result);
    }
  }

  bool isFresh(Operation *call, mlir::OpResult result) const {
    const CalleeSummary *callee = context.callees.summaryOf(call);
    return !callee || callee->freshResults.contains(result.getResultNumber());
  }

  void addCall(Operation *call) {
    Operation *callee = context.callees.resolve(call);
    const CalleeSummary *known = context.callees.summaryOf(call);
    if (!known) {
      memory.isExact &= callee && callee->getRegion(0).empty();
      return;
    }
    const Interval during{clock.startOf(call), clock.startOf(call)};
    summary.leaks |= known->leaks;
    for (const std::string &space : known->memorySpaces) {
      Buffer share{.at = ir.ref(call),
                   .key = keyOf(call),
                   .memorySpace = space,
                   .callee = symbolName(callee),
                   .arm = arms.of(call),
                   .held = {during},
                   .needed = during};
      Buffer onStack = share;
      onStack.storage = Storage::Stack;
      memory.buffers.add(share);
      memory.buffers.add(std::move(onStack));
      if (!known->leaks)
        continue;
      share.isLeftByCallee = true;
      share.instances = context.extents.tripsWithin(call, function);
      share.held = clock.heldFrom(call, {}, function);
      memory.buffers.add(std::move(share));
    }
  }

  void noteReturn(const BufferUses &uses, const Buffer &buffer) {
    const bool isAlwaysThis =
        function->getRegion(0).hasOneBlock() &&
        llvm::all_of(uses.accesses, [](const Touch &touch) { return touch.isCertain; });
    for (const unsigned result : uses.returnedAs) {
      if (const unsigned first = *llvm::min_element(uses.returnedAs);
          isAlwaysThis && result != first) {
        summary.repeatedResults[result] = first;
        continue;
      }
      const Bytes size = buffer.bytes.evaluate();
      const auto [known, isNew] = summary.freshResults.try_emplace(result, size);
      known->second = size && known->second ? std::max(size, known->second) : Bytes();
    }
  }

  /// A tensor or a constant, which lasts from its definition to its last use.
  void addUnallocated(mlir::OpResult result) {
    if (!isTensor(result) && !isBuffer(result))
      return;
    Operation *op = result.getOwner();
    const bool isConstant = !isTensor(result) || op->hasTrait<mlir::OpTrait::ConstantLike>();
    if (auto global = llvm::dyn_cast<mlir::memref::GetGlobalOp>(op);
        global && !globals.insert(global.getName()).second)
      return;
    Buffer buffer = describe(result, isConstant ? Storage::Constant : Storage::Tensor);
    follow(result, buffer);
    buffer.needed = {clock.startOf(op), std::max(buffer.needed.last, clock.endOf(op))};
    buffer.held = {isConstant ? memory.span : buffer.needed};
    add(result, std::move(buffer));
  }

  void addAllocation(mlir::OpResult result) {
    Operation *op = result.getOwner();
    const bool isStack = llvm::isa<mlir::memref::AllocaOp>(op);
    Buffer buffer = describe(result, isStack ? Storage::Stack : Storage::Heap);
    const BufferUses uses = follow(result, buffer);
    if (!llvm::isa<mlir::memref::AllocOp, mlir::memref::AllocaOp>(op)) {
      // It comes with its contents. Who frees the result of an external function is its secret.
      buffer.needed = {clock.startOf(op), std::max(buffer.needed.last, clock.startOf(op))};
      buffer.firstWrite = ir.ref(op);
      buffer.escapes |= llvm::isa<mlir::CallOpInterface>(op) && !context.callees.summaryOf(op);
    }
    if (const CalleeSummary *callee =
            llvm::isa<mlir::CallOpInterface>(op) ? context.callees.summaryOf(op) : nullptr)
      if (const Bytes whole = callee->freshResults.at(result.getResultNumber()))
        buffer.bytes = SizeExpr::number(whole);
    noteReturn(uses, buffer);
    if (Operation *loop = op->getParentOfType<mlir::LoopLikeOpInterface>();
        loop && function->isAncestor(loop)) {
      buffer.loop = ir.ref(loop);
      if (!llvm::isa<mlir::CallOpInterface>(op))
        explainHold(ir, context.steps, op, loop, uses, buffer);
    }
    buffer.trips = context.extents.tripsWithin(op, function);
    if (isStack)
      holdOnStack(op, buffer);
    else
      holdOnHeap(op, uses, buffer);
    // What happens to it where it cannot be followed may happen at any time.
    if (uses.escapes && buffer.needed)
      for (const Interval &held : buffer.held)
        buffer.needed.last = std::max(buffer.needed.last, held.last);
    summary.leaks |= buffer.isLeaked() || buffer.losesEarlierTrips;
    add(result, std::move(buffer));
  }

  /// Lowered to LLVM, a loop does not release the stack between its trips.
  void holdOnStack(Operation *op, Buffer &buffer) const {
    Operation *scope = op->getParentOfType<mlir::memref::AllocaScopeOp>();
    scope = scope ? scope : function;
    buffer.held = clock.heldFrom(op, {}, scope);
    buffer.instances = context.extents.tripsWithin(op, scope);
  }

  void holdOnHeap(Operation *op, const BufferUses &uses, Buffer &buffer) {
    llvm::SmallVector<Operation *> certain;
    OpId lastFree;
    for (const Touch &free : uses.frees) {
      if (free.isCertain)
        certain.push_back(free.op);
      lastFree = std::max(lastFree, clock.reachOf(free.op, op).last);
    }
    findMisuse(op, uses, certain, buffer);
    if (losesEarlierTrips(uses, buffer))
      return pileUp(op, buffer);
    buffer.held = clock.heldFrom(op, certain, function);
    if (buffer.isLeaked())
      buffer.instances = buffer.trips;
    const bool outlastsItsFrees = lastFree && buffer.held.back().last > lastFree;
    if (outlastsItsFrees && !buffer.isReturned) {
      // Ownership is settled at run time. All that is known is that the last free is the latest.
      std::erase_if(buffer.held, [&](const Interval &held) {
        return held.first > std::max(lastFree, buffer.needed.last);
      });
      if (!buffer.held.empty())
        buffer.held.back().last = std::min(
            buffer.held.back().last, std::max({lastFree, buffer.needed.last, clock.startOf(op)}));
    }
    memory.isExact &= !outlastsItsFrees || isFreedInOnePlace(uses);
    if (buffer.hold == LoopHold::Yielded && !buffer.isLeaked())
      holdOverTrips(uses, buffer);
  }

  bool losesEarlierTrips(const BufferUses &uses, const Buffer &buffer) const {
    return buffer.loop && !buffer.isLeaked() && !uses.escapes && buffer.trips.evaluate() != 1 &&
           llvm::none_of(uses.frees, [&](const Touch &free) {
             return ir[buffer.loop.op]->isProperAncestor(free.op);
           });
  }

  /// That of the last trip is counted to the end with the others, so the figures are estimates.
  void pileUp(Operation *op, Buffer &buffer) {
    buffer.losesEarlierTrips = true;
    buffer.instances = buffer.trips;
    buffer.held = clock.heldFrom(op, {}, function);
    buffer.needed = {clock.startOf(ir[buffer.loop.op]),
                     std::max(buffer.needed.last, clock.endOf(ir[buffer.loop.op]))};
    memory.isExact = false;
  }

  /// An unguarded free of a value that is this buffer or another frees this one if it exists.
  static bool isFreedInOnePlace(const BufferUses &uses) {
    return uses.frees.size() == 1 && (!isChoice(uses.frees.front().op->getParentOp()) ||
                                      uses.frees.front().op->getNumOperands() > 1);
  }

  /// The buffer of one trip is still there in the next, until that frees it.
  void holdOverTrips(const BufferUses &uses, Buffer &buffer) {
    Operation *loop = ir[buffer.loop.op];
    Interval carried{clock.startOf(loop), clock.endOf(loop)};
    for (const Touch &free : uses.frees)
      if (loop->isProperAncestor(free.op) && !free.isCertain)
        carried.last = clock.startOf(free.op);
    buffer.held.push_back(carried);
    buffer.needed = {carried.first, std::max(buffer.needed.last, clock.endOf(loop))};
    memory.isExact = false;
  }

  void findMisuse(Operation *op, const BufferUses &uses, llvm::ArrayRef<Operation *> certain,
                  Buffer &buffer) const {
    auto freeBefore = [&](Operation *later) {
      const auto *found = llvm::find_if(certain, [&](Operation *free) {
        return dominance.properlyDominates(free, later, /*enclosingOpOk=*/false);
      });
      return found == certain.end() ? nullptr : *found;
    };
    for (Operation *free : certain) {
      Operation *parent = free->getParentOp();
      const bool repeats = !parent->isAncestor(op) && tripCount(parent).value_or(0) > 1;
      if (!buffer.secondFree && (repeats || freeBefore(free)))
        buffer.secondFree = ir.ref(free);
    }
    for (const Touch &access : uses.accesses)
      if (Operation *free =
              !buffer.useAfterFree && access.isCertain ? freeBefore(access.op) : nullptr)
        buffer.useAfterFree = UseAfterFree{ir.ref(free), ir.ref(access.op)};
  }

  Buffer describe(Value value, Storage storage) {
    Operation *owner = ownerOf(value);
    const auto keys = lineage(owner->getLoc());
    const auto [text, isNew] = context.typeTexts.try_emplace(value.getType().getAsOpaquePointer());
    if (isNew)
      text->second = typeText(value.getType());
    Buffer buffer{.storage = storage,
                  .at = ir.ref(value),
                  .key = owner == function ? ownKey(value.getLoc()) : keyOf(owner),
                  .forerunner = keys.size() > 1 ? keys[1] : OpKey(),
                  .type = text->second,
                  .bytes = context.extents.bytesOf(value, storage == Storage::Heap ||
                                                              storage == Storage::Stack)};
    if (auto type = llvm::dyn_cast<mlir::BaseMemRefType>(value.getType());
        type && type.getMemorySpace())
      buffer.memorySpace = attributeText(type.getMemorySpace());
    if (auto type = llvm::dyn_cast<mlir::MemRefType>(value.getType());
        type && !type.getLayout().isIdentity())
      buffer.layout = attributeText(type.getLayout());
    if (owner != function) {
      buffer.arm = arms.of(owner);
      buffer.parent = ir.ref(owner->getParentOp());
      buffer.parentKey = keyOf(owner->getParentOp());
    }
    return buffer;
  }

  static BufferUses usesOfTensor(Value tensor) {
    BufferUses uses;
    uses.views.insert(tensor);
    for (Operation *user : tensor.getUsers())
      uses.accesses.push_back({user, /*reads=*/true});
    return uses;
  }

  BufferUses follow(Value value, Buffer &buffer) {
    BufferUses uses = isTensor(value) ? usesOfTensor(value) : flow.usesOf(value);
    for (std::vector<Touch> *touches : {&uses.accesses, &uses.frees})
      std::ranges::sort(*touches, {}, [&](const Touch &touch) { return clock.startOf(touch.op); });
    Operation *origin =
        value.getDefiningOp() ? value.getDefiningOp() : &value.getParentBlock()->front();
    for (const Touch &access : uses.accesses) {
      const Interval reach = clock.reachOf(access.op, value.getDefiningOp() ? origin : function);
      buffer.needed = {buffer.needed ? std::min(buffer.needed.first, reach.first) : reach.first,
                       std::max(buffer.needed.last, reach.last)};
      noteAccess(access, buffer);
    }
    buffer.needed = clock.acrossBlocks(buffer.needed, uses.views.getArrayRef());
    if (!uses.accesses.empty())
      buffer.lastUse = ir.ref(uses.accesses.back().op);
    for (const Value view : uses.views)
      buffer.views.push_back(ir.idOf(view));
    std::ranges::sort(buffer.views);
    for (const Touch &free : uses.frees)
      buffer.frees.push_back(describeFree(free, origin));
    buffer.isReturned = !uses.returnedAs.empty();
    buffer.escapes = uses.escapes;
    return uses;
  }

  void noteAccess(const Touch &access, Buffer &buffer) const {
    const OpId time = clock.startOf(access.op);
    if (buffer.accesses.empty() || buffer.accesses.back().op != time)
      buffer.accesses.push_back({time});
    Access &noted = buffer.accesses.back();
    noted.reads |= access.reads;
    if (!access.writes || std::exchange(noted.writes, true) || buffer.tenants.size() == mostTenants)
      return;
    const Ref writer = ir.ref(access.op);
    if (!buffer.firstWrite)
      buffer.firstWrite = writer;
    if (writer.label.starts_with('%') && writer.label != buffer.at.label)
      buffer.tenants.push_back(writer);
  }

  Free describeFree(const Touch &free, Operation *origin) {
    const bool isGuarded =
        isChoice(free.op->getParentOp()) && !free.op->getParentOp()->isAncestor(origin);
    Operation *above = cachedWorkAbove(free.op);
    if (!above && isGuarded)
      above = cachedWorkAbove(free.op->getParentOp());
    return {ir.ref(free.op), above ? ir.ref(above) : Ref(), above ? keyOf(above) : OpKey(),
            free.isCertain && !isGuarded};
  }

  /// Frees stand in long runs, through which each would otherwise search anew.
  Operation *cachedWorkAbove(Operation *op) {
    if (!above.contains(op)) {
      Operation *work = nullptr;
      for (Operation &sibling : *op->getBlock()) {
        above[&sibling] = work;
        work = doesWork(&sibling) ? &sibling : work;
      }
    }
    return above[op];
  }

  void add(Value value, Buffer buffer) { ids[value] = memory.buffers.add(std::move(buffer)); }

  void addReuse() {
    const ReuseCandidates candidates(function);
    for (Buffer &buffer : memory.buffers) {
      Operation *alloc = ir[buffer.at.op];
      if (!llvm::isa<mlir::memref::AllocOp>(alloc))
        continue;
      buffer.reuseOutput = candidates.outputOf(alloc);
      buffer.reuseInputs = candidates.inputsFor(alloc);
      if (buffer.accesses.empty() || buffer.accesses.front().reads ||
          buffer.needed.first != buffer.accesses.front().op)
        continue;
      Operation *first = ir[buffer.needed.first];
      for (mlir::OpOperand &operand : first->getOpOperands())
        if (const BufferId donor = ids.lookup(operand.get());
            donor && isInPlaceDonor(donor, first, alloc->getResult(0)) &&
            !llvm::is_contained(buffer.inPlaceDonors, donor))
          buffer.inPlaceDonors.push_back(donor);
    }
  }

  bool isInPlaceDonor(BufferId donor, Operation *op, Value fresh) const {
    const Buffer &buffer = memory.buffers[donor];
    const Value value = ir[buffer.at.value];
    return value != fresh && value.getType() == fresh.getType() &&
           buffer.needed.last == clock.endOf(op) &&
           llvm::all_of(op->getOpOperands(), [&](mlir::OpOperand &use) {
             const bool isIt = llvm::is_contained(buffer.views, ir.idOf(use.get()));
             return !isIt ||
                    (use.get() == value && overwritesSafely(use, fresh, /*anyLinalgOp=*/true));
           });
  }

  Context &context;
  const State &ir;
  Operation *function;
  Clock clock;
  Flow flow;
  mlir::DominanceInfo dominance;
  FunctionMemory memory;
  CalleeSummary summary;
  llvm::DenseMap<Value, BufferId> ids;
  Arms arms{ir, function, memory.arms};
  llvm::DenseMap<Operation *, Operation *> above;
  llvm::StringSet<> globals;
};

} // namespace

MemoryFacts readMemory(const State &ir, const Steps &steps, bool inFull) {
  Context context{.ir = ir, .steps = steps, .extents = Extents(ir)};
  llvm::SetVector<Operation *> functions;
  for (Operation *op : ir.allOps())
    if (op->hasTrait<mlir::OpTrait::SymbolTable>() && op->getNumRegions() == 1)
      functions.insert_range(calleesFirst(op));
  for (Operation *op : ir.allOps())
    if (llvm::isa<mlir::FunctionOpInterface>(op))
      functions.insert(op);
  MemoryFacts facts{.state = ir.id()};
  for (Operation *function : functions)
    if (!function->getRegion(0).empty())
      facts.functions.push_back(FunctionReader(context, function).read(inFull));
  return facts;
}

} // namespace bufscope
