// IREE's answers to what the engine asks about ops, types and passes.
#include "core/engine/Foreign.h"

#include "core/engine/iree/Ops.h"

#include <llvm/ADT/StringSwitch.h>

namespace bufscope::foreign {

using iree::is;
using llvm::StringRef;
using mlir::Operation;

bool isBuffer(mlir::Type type) { return iree::isResource(type); }

Bytes bytesOf(mlir::Value buffer) { return constantOf(iree::sizeOf(buffer)); }

llvm::SmallVector<mlir::Value, 2> viewsOf(mlir::OpOperand &use) { return iree::viewsOf(use); }

std::optional<BufferOp> bufferOpOf(Operation *op) { return iree::asBufferOp(op); }

std::optional<AllocationKind> allocationKindOf(StringRef opName) {
  using enum AllocationKind;
  if (!opName.consume_front("stream."))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<AllocationKind>>(opName)
      .Cases({"async.alloca", "resource.alloca", "resource.alloc"}, Alloc)
      .Cases({"async.clone", "tensor.clone"}, Clone)
      .Cases({"async.slice", "async.transfer", "async.update", "async.copy"}, Copy)
      .Cases({"cmd.copy", "tensor.slice", "tensor.update"}, Copy)
      .Default(std::nullopt);
}

bool isCast(Operation *op) { return is(op, "stream.async.cast"); }

bool importsArgument(Operation *op) {
  return is(op, "hal.tensor.import") || is(op, "stream.tensor.import");
}

bool isStore(Operation *op) {
  return is(op, "iree_tensor_ext.dispatch.tensor.store") || is(op, "iree_codegen.store_to_buffer");
}

bool isLoad(Operation *op) {
  return is(op, "iree_tensor_ext.dispatch.tensor.load") || is(op, "iree_codegen.load_from_buffer");
}

StringRef namelessFunction(StringRef opName) {
  return opName == "util.initializer" || opName == "vm.initializer" ? "initializer" : "";
}

std::string_view phaseOpenedBy(StringRef pass, std::string_view phase) {
  struct Opening {
    std::string_view phase;
    StringRef pass;
  };
  // Passes of the HAL dialect, and of others, also run long before their own phase.
  static constexpr auto openings =
      std::to_array<Opening>({{iree::inputPhase, "iree-auto-input-conversion"},
                              {iree::inputPhase, "iree-import-public"},
                              {iree::flowPhase, "iree-abi-"},
                              {iree::flowPhase, "iree-dispatch-creation-"},
                              {iree::streamPhase, "iree-stream-"},
                              {iree::halPhase, "iree-hal-materialize-interfaces"},
                              {"VM", "iree-vm-"}});
  const auto *current = std::ranges::find(openings, phase, &Opening::phase);
  const auto *opened = std::ranges::find_if(
      openings, [&](const Opening &opening) { return pass.starts_with(opening.pass); });
  return opened != openings.end() && opened->phase != phase && (phase.empty() || opened > current)
             ? opened->phase
             : "";
}

bool bufferizesKernels(StringRef pass) { return pass == iree::bufferization; }

} // namespace bufscope::foreign
