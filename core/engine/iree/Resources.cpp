#include "core/engine/iree/Resources.h"

#include "core/engine/iree/Ops.h"

namespace bufscope::iree {
namespace {

using mlir::Operation;
using mlir::Value;

Bytes sum(Bytes left, Bytes right) { return left && right ? Bytes(*left + *right) : Bytes(); }

/// None for a use that only passes the resource on, or waits for it.
std::optional<Touch> touchOf(mlir::OpOperand &use) {
  Operation *op = use.getOwner();
  const unsigned index = use.getOperandNumber();
  auto at = [&](unsigned operand) { return constantOf(op->getOperand(operand)); };
  if (is(op, "stream.cmd.copy"))
    return Touch{op, index == 0, index != 0, at(index + 2), at(6)};
  if (is(op, "stream.cmd.fill"))
    return Touch{op, false, true, at(2), at(3)};
  if (is(op, "stream.cmd.dispatch")) {
    const unsigned binding = index - segment(op, 2).getBeginOperandIndex();
    const std::int64_t access = llvm::cast<mlir::IntegerAttr>(op->getAttrOfType<mlir::ArrayAttr>(
                                                                  "resource_accesses")[binding])
                                    .getInt();
    return Touch{op, (access & 1) != 0, (access & 2) != 0, constantOf(segment(op, 4)[binding]),
                 constantOf(segment(op, 5)[binding])};
  }
  if (op->getNumRegions() > 0 || is(op, "stream.cmd.flush") || is(op, "stream.resource.size") ||
      (!isWritten(use) && !viewsOf(use).empty()))
    return std::nullopt;
  return Touch{op, !isWritten(use), isWritten(use)};
}

} // namespace

Resource followResource(const State &ir, Value origin) {
  Resource resource;
  resource.views.insert(origin);
  llvm::DenseMap<Value, Bytes> starts{{origin, 0}};
  for (std::size_t index = 0; index < resource.views.size(); ++index) {
    const Value view = resource.views[index];
    const Bytes start = starts[view];
    for (mlir::OpOperand &use : view.getUses()) {
      Operation *op = use.getOwner();
      for (const Value next : viewsOf(use))
        if (resource.views.insert(next))
          starts[next] =
              is(op, "stream.resource.subview") ? sum(start, constantOf(op->getOperand(2))) : start;
      resource.leaves |=
          is(op, "stream.tensor.export") || is(op, "util.global.store") || is(op, "util.return");
      if (is(op, "stream.resource.dealloca")) {
        resource.frees.push_back(op);
      } else if (std::optional<Touch> touch = touchOf(use)) {
        touch->offset = sum(start, touch->offset);
        resource.touches.push_back(*touch);
      }
    }
  }
  std::ranges::sort(resource.frees, {}, [&](Operation *op) { return ir.idOf(op); });
  // An op reads before it writes.
  std::ranges::sort(resource.touches, {}, [&](const Touch &touch) {
    return std::tuple(ir.idOf(touch.op), touch.writes, touch.offset);
  });
  return resource;
}

std::vector<Tenant> tenantsOf(const Resource &resource) {
  std::vector<Tenant> tenants;
  std::vector<std::size_t> present;
  for (const Touch &touch : resource.touches) {
    const bool isRange = touch.offset && touch.length;
    auto overlaps = [&](std::size_t index) {
      const Tenant &tenant = tenants[index];
      return !isRange || (*touch.offset < tenant.offset + tenant.length &&
                          tenant.offset < *touch.offset + *touch.length);
    };
    // A write into a tensor that is yet to be read completes it; any other starts a new one.
    const bool startsOne =
        isRange && touch.writes && llvm::none_of(present, [&](std::size_t index) {
          return overlaps(index) && (touch.reads || tenants[index].touches.back().writes);
        });
    if (startsOne) {
      std::erase_if(present, overlaps);
      present.push_back(tenants.size());
      tenants.push_back({*touch.offset, *touch.length});
    }
    for (const std::size_t index : present)
      if (overlaps(index))
        tenants[index].touches.push_back(touch);
  }
  return tenants;
}

} // namespace bufscope::iree
