// The lives of the resources in IREE's host functions.
#include "core/engine/Foreign.h"
#include "core/engine/ir/Tags.h"
#include "core/engine/iree/Ops.h"
#include "core/engine/iree/Reasons.h"
#include "core/engine/iree/Resources.h"
#include "core/engine/memory/Arms.h"
#include "core/engine/memory/Blocks.h"
#include "core/engine/memory/Extents.h"

namespace bufscope::foreign {
namespace {

using namespace iree;
using mlir::Operation;
using mlir::Value;

Storage storageOf(Value origin) {
  Operation *op = origin.getDefiningOp();
  if (!op || is(op, "stream.tensor.import"))
    return Storage::Argument;
  if (is(op, "util.global.load") || lifetimeOf(origin) == "constant")
    return Storage::Constant;
  return op->getName().getStringRef().starts_with("stream.resource.alloc") ? Storage::Heap
                                                                           : Storage::Tensor;
}

llvm::StringRef calleeOf(Operation *op) {
  const auto callee =
      is(op, "util.call") ? op->getAttrOfType<mlir::FlatSymbolRefAttr>("callee") : nullptr;
  return callee ? callee.getValue() : "";
}

class FunctionReader {
public:
  /// `known` has the functions that have been read.
  FunctionReader(const State &ir, Operation *function, const llvm::StringSet<> &known)
      : ir(ir), known(known), function(function), clock(ir, function), extents(ir),
        memory{.name = symbolName(function),
               .at = ir.ref(function),
               .key = keyOf(function),
               .span = {clock.startOf(function), clock.endOf(function)}},
        arms(ir, function, memory.arms) {}

  FunctionMemory read(bool inFull) && {
    for (const Value argument : function->getRegion(0).getArguments())
      if (isResource(argument))
        add(argument);
    function->walk([&](Operation *op) {
      if (!calleeOf(op).empty())
        addCall(op);
      for (const Value result : op->getResults())
        if (isResource(result) && !seen.contains(result))
          add(result);
    });
    if (inFull)
      addBlocks(ir, clock, function, memory);
    return std::move(memory);
  }

private:
  void addCall(Operation *call) {
    // What the callee returns is counted only while it runs.
    memory.isExact &=
        known.contains(calleeOf(call)) && llvm::none_of(call->getResultTypes(), isBuffer);
    if (!known.contains(calleeOf(call)))
      return;
    const Interval during{clock.startOf(call), clock.startOf(call)};
    memory.buffers.add({.at = ir.ref(call),
                        .key = keyOf(call),
                        .bytes = SizeExpr::number(0),
                        .callee = calleeOf(call).str(),
                        .arm = arms.of(call),
                        .held = {during},
                        .needed = during});
  }

  void noteTouches(Buffer &buffer, const std::vector<Touch> &touches, Operation *origin) const {
    for (const Touch &touch : touches) {
      buffer.accesses.push_back({ir.idOf(touch.op), touch.reads, touch.writes});
      // Commands run in order, but a loop around one, or commands that run at once, count whole.
      Interval reach{ir.idOf(touch.op), ir.idOf(touch.op)};
      for (Operation *around = touch.op->getParentOp(); !around->isAncestor(origin);
           around = around->getParentOp())
        if (!isChoice(around) && !around->getName().getStringRef().ends_with("execute") &&
            !is(around, "stream.cmd.serial"))
          reach = {clock.startOf(around), clock.endOf(around)};
      buffer.needed = buffer.needed ? Interval{std::min(buffer.needed.first, reach.first),
                                               std::max(buffer.needed.last, reach.last)}
                                    : reach;
      if (touch.writes && !buffer.firstWrite)
        buffer.firstWrite = named(ir, touch.op);
    }
    if (!touches.empty())
      buffer.lastUse = named(ir, touches.back().op);
  }

  void add(Value origin) {
    const Resource resource = followResource(ir, origin);
    seen.insert_range(resource.views);
    Operation *op = ownerOf(origin);
    const Value size = sizeOf(origin);
    Buffer buffer{.storage = storageOf(origin),
                  .at = ir.ref(origin),
                  .key = keyOf(op),
                  .type = typeText(origin.getType()),
                  .bytes = size ? extents.valueOf(size) : SizeExpr(),
                  .arm = arms.of(op),
                  .isReturned = resource.leaves,
                  // Without a dealloca, it goes when its last reference does.
                  .escapes = resource.frees.empty()};
    if (op != function)
      buffer.trips = extents.tripsWithin(op, function);
    for (const Value view : resource.views)
      buffer.views.push_back(ir.idOf(view));
    std::ranges::sort(buffer.views);
    noteTouches(buffer, resource.touches, op);
    for (Operation *free : resource.frees)
      buffer.frees.push_back({.at = ir.ref(free)});
    const OpId start = clock.startOf(op);
    if (buffer.storage == Storage::Argument || buffer.storage == Storage::Constant)
      buffer.held = {memory.span};
    else if (resource.leaves || !resource.frees.empty())
      buffer.held = clock.heldFrom(op, resource.frees, function);
    else
      buffer.held = {{start, std::max(start, buffer.needed ? buffer.needed.last : start)}};
    if (buffer.storage == Storage::Tensor)
      buffer.needed = {start, buffer.held.back().last};
    memory.buffers.add(buffer);
    if (const std::vector<Tenant> tenants = tenantsOf(resource);
        buffer.storage == Storage::Heap && tenants.size() > 1)
      for (const Tenant &tenant : tenants)
        addTenant(tenant, buffer, op);
  }

  void addTenant(const Tenant &tenant, const Buffer &slab, Operation *origin) {
    Operation *writer = tenant.touches.front().op;
    Buffer buffer{.storage = Storage::Tensor,
                  .at = named(ir, writer),
                  .key = keyOf(writer),
                  .type = slab.type,
                  .memorySpace = slab.at.label,
                  .bytes = SizeExpr::number(tenant.length),
                  .slabOffset = tenant.offset,
                  .arm = slab.arm};
    noteTouches(buffer, tenant.touches, origin);
    buffer.held = {buffer.needed};
    memory.buffers.add(std::move(buffer));
  }

  const State &ir;
  const llvm::StringSet<> &known;
  Operation *function;
  Clock clock;
  Extents extents;
  FunctionMemory memory;
  Arms arms;
  llvm::DenseSet<Value> seen;
};

} // namespace

void addMemory(const State &ir, bool inFull, MemoryFacts &facts) {
  const auto functions = llvm::filter_to_vector(ir.allOps(), [](Operation *op) {
    return (is(op, "util.func") || is(op, "util.initializer")) && !op->getRegion(0).empty();
  });
  llvm::StringMap<Operation *> byName;
  for (Operation *function : functions)
    byName[symbolName(function)] = function;
  llvm::DenseSet<Operation *> started;
  llvm::StringSet<> known;
  const std::function<void(Operation *)> read = [&](Operation *function) {
    if (!function || !started.insert(function).second)
      return;
    function->walk([&](Operation *op) {
      if (!calleeOf(op).empty())
        read(byName.lookup(calleeOf(op)));
    });
    FunctionMemory memory = FunctionReader(ir, function, known).read(inFull);
    known.insert(memory.name);
    if (!memory.buffers.empty())
      facts.functions.push_back(std::move(memory));
  };
  llvm::for_each(functions, read);
}

} // namespace bufscope::foreign
