#include "core/engine/ir/Numbering.h"

#include "core/engine/Foreign.h"

#include <mlir/IR/SymbolTable.h>
#include <mlir/Interfaces/FunctionInterfaces.h>

namespace bufscope {
namespace {

/// The first op directly inside `parent` that `matches`, which also gets the op's position.
mlir::Operation *findChild(mlir::Operation *parent,
                           llvm::function_ref<bool(mlir::Operation *, std::uint32_t)> matches) {
  std::uint32_t position = 0;
  for (mlir::Region &region : parent->getRegions())
    for (mlir::Operation &child : region.getOps())
      if (matches(&child, position++))
        return &child;
  return nullptr;
}

} // namespace

Numbering::Numbering(mlir::Operation *root) {
  root->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    opIds[op] = ops.add(op);
    for (const mlir::Value result : op->getResults())
      valueIds[result] = values.add(result);
    for (const mlir::Value argument : argumentsOf(op))
      valueIds[argument] = values.add(argument);
  });
}

llvm::SmallVector<mlir::BlockArgument> argumentsOf(mlir::Operation *op) {
  llvm::SmallVector<mlir::BlockArgument> arguments;
  for (mlir::Region &region : op->getRegions())
    for (mlir::Block &block : region)
      llvm::append_range(arguments, block.getArguments());
  return arguments;
}

mlir::Operation *ownerOf(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

bool isFunction(mlir::Operation *op) {
  if (op->isRegistered())
    return llvm::isa<mlir::FunctionOpInterface>(op);
  const llvm::StringRef name = op->getName().getStringRef();
  return op->getNumRegions() == 1 &&
         (name.ends_with(".func") || !foreign::namelessFunction(name).empty());
}

mlir::Operation *functionAround(mlir::Operation *op) {
  while (op && !isFunction(op))
    op = op->getParentOp();
  return op;
}

std::string symbolName(mlir::Operation *op) {
  const auto name =
      op ? op->getAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getSymbolAttrName()) : nullptr;
  if (name)
    return name.str();
  return op ? foreign::namelessFunction(op->getName().getStringRef()).str() : "";
}

std::string typeText(mlir::Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

std::string attributeText(mlir::Attribute attribute) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  attribute.print(stream, /*elideType=*/true);
  return text;
}

OpPath pathTo(mlir::Operation *op, mlir::Operation *root) {
  OpPath path;
  for (; op != root; op = op->getParentOp())
    findChild(op->getParentOp(), [&](mlir::Operation *child, std::uint32_t position) {
      if (child == op)
        path.insert(path.begin(), position);
      return child == op;
    });
  return path;
}

mlir::Operation *opAtPath(mlir::Operation *root, const OpPath &path) {
  for (const std::uint32_t wanted : path)
    if (root)
      root = findChild(root, [&](mlir::Operation *, std::uint32_t at) { return at == wanted; });
  return root;
}

} // namespace bufscope
