#include "core/engine/fixes/Reordering.h"

#include "core/engine/fixes/Destinations.h"
#include "core/engine/ir/Buffers.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;

/// An op that `Asserts` may end the program, so nothing can be taken above it.
enum class Effect : std::uint8_t { None, Reads, Writes, Asserts };

/// MLIR 22 cannot be asked about these, but they only compute values.
bool isPureForeignOp(Operation *op) {
  const llvm::StringRef name = op->getName().getStringRef();
  if (name == "flow.tensor.trace" || name == "stablehlo.custom_call")
    return false;
  const bool computes = llvm::any_of(
      std::array{"flow.tensor.", "flow.dispatch", "flow.return", "iree_linalg_ext.", "stablehlo."},
      [&](const char *prefix) { return name.starts_with(prefix); });
  return computes && llvm::all_of(op->getOperandTypes(), [](mlir::Type type) {
           return llvm::isa<mlir::TensorType>(type) || type.isIntOrIndexOrFloat();
         });
}

/// A tensor that is also seen as a buffer can be changed by a store.
bool isAlsoBuffer(Value tensor) {
  const Value root = viewedTensor(tensor);
  return root.getDefiningOp<mlir::bufferization::ToTensorOp>() ||
         llvm::any_of(root.getUsers(), llvm::IsaPred<mlir::bufferization::ToBufferOp>);
}

Effect effectOf(Operation *outer, int callDepth = 0) {
  constexpr int deepestCall = 4;
  Effect most = Effect::None;
  auto note = [&](Effect effect) { most = std::max(most, effect); };
  outer->walk([&](Operation *op) {
    if (llvm::any_of(op->getOperands(), [](Value v) { return isTensor(v) && isAlsoBuffer(v); }))
      note(Effect::Reads);
    if (op->getName().getStringRef() == "cf.assert")
      return note(Effect::Asserts);
    if (auto call = llvm::dyn_cast<mlir::func::CallOp>(op)) {
      auto callee = llvm::dyn_cast_or_null<mlir::func::FuncOp>(call.resolveCallable());
      const bool isKnown = callee && !callee.isExternal() && callDepth < deepestCall;
      return note(isKnown ? effectOf(callee, callDepth + 1) : Effect::Writes);
    }
    if (auto effects = llvm::dyn_cast<mlir::MemoryEffectOpInterface>(op)) {
      if (!effects.hasNoEffect())
        note(effects.onlyHasEffect<mlir::MemoryEffects::Read>() ? Effect::Reads : Effect::Writes);
    } else if (!op->hasTrait<mlir::OpTrait::HasRecursiveMemoryEffects>() &&
               !llvm::isa<mlir::func::FuncOp>(op) && !isPureForeignOp(op)) {
      note(Effect::Writes);
    }
  });
  return most;
}

bool mustKeepOrder(Effect earlier, Effect later) {
  return earlier == Effect::Asserts ||
         (std::min(earlier, later) != Effect::None && std::max(earlier, later) >= Effect::Writes);
}

} // namespace

std::optional<llvm::SmallVector<Operation *>> planHoist(llvm::ArrayRef<Operation *> wanted,
                                                        Operation *target) {
  mlir::Block *block = target->getBlock();
  llvm::SetVector<Operation *> moving;
  auto add = [&](Operation *inner) {
    Operation *op = inner ? block->findAncestorOpInBlock(*inner) : nullptr;
    if (op && !op->isBeforeInBlock(target))
      moving.insert(op);
  };
  llvm::for_each(wanted, add);
  llvm::DenseMap<Operation *, Effect> known;
  auto effect = [&](Operation *op) {
    const auto [entry, isNew] = known.try_emplace(op);
    return isNew ? entry->second = effectOf(op) : entry->second;
  };
  for (std::size_t done = 0; done < moving.size(); ++done) {
    Operation *op = moving[done];
    if (op == target || op == &block->back())
      return std::nullopt;
    op->walk([&](Operation *inner) {
      for (const Value operand : inner->getOperands())
        add(operand.getDefiningOp());
    });
    for (Operation *passed = target; passed != op; passed = passed->getNextNode())
      if (mustKeepOrder(effect(passed), effect(op)))
        moving.insert(passed);
  }
  llvm::SmallVector<Operation *> ops(moving.begin(), moving.end());
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  return ops;
}

} // namespace bufscope
