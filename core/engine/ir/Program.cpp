#include "core/engine/ir/Program.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/Bytecode/BytecodeWriter.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/IR/IRMapping.h>

namespace bufscope {
namespace {

using mlir::Operation;

constexpr llvm::StringRef idFile = "bufscope-op";

llvm::SetVector<Operation *> reachedFrom(llvm::StringRef entry, mlir::Block &body) {
  llvm::SetVector<Operation *> reached;
  llvm::StringMap<Operation *> optional;
  for (Operation &op : body)
    if (llvm::isa<mlir::func::FuncOp, mlir::memref::GlobalOp>(op) && symbolName(&op) != entry)
      optional[symbolName(&op)] = &op;
    else
      reached.insert(&op);
  mlir::AttrTypeWalker symbols;
  symbols.addWalk([&](mlir::SymbolRefAttr symbol) {
    if (Operation *target = optional.lookup(symbol.getRootReference()))
      reached.insert(target);
  });
  for (std::size_t done = 0; done < reached.size();)
    reached[done++]->walk([&](Operation *op) {
      symbols.walk(op->getAttrDictionary());
      if (!op->isRegistered())
        symbols.walk(op->getPropertiesAsAttribute());
    });
  return reached;
}

} // namespace

mlir::Location locationFor(OpId op, mlir::MLIRContext &context) {
  return mlir::FileLineColLoc::get(&context, idFile, op.index(), 0);
}

OpId opOf(mlir::Location location) {
  const auto place = location->findInstanceOf<mlir::FileLineColLoc>();
  return place && place.getFilename() == idFile ? OpId(place.getLine()) : OpId();
}

Result<Done> writeProgram(const State &state, llvm::StringRef entry, const std::string &path) {
  mlir::MLIRContext &context = *state.root()->getContext();
  mlir::Block &body = state.root()->getRegion(0).front();
  const llvm::SetVector<Operation *> reached = reachedFrom(entry, body);
  mlir::IRMapping copies;
  const OwnedOp program = state.root()->cloneWithoutRegions(copies);
  mlir::Block &kept = program.get()->getRegion(0).emplaceBlock();
  for (Operation &op : body)
    if (reached.contains(&op))
      kept.push_back(op.clone(copies));
  for (const auto [original, copy] : copies.getOperationMap()) {
    copy->setLoc(locationFor(state.idOf(original), context));
    for (mlir::BlockArgument argument : argumentsOf(copy))
      argument.setLoc(mlir::UnknownLoc::get(&context));
  }

  std::error_code error;
  llvm::raw_fd_ostream file(path, error);
  if (!error && mlir::failed(mlir::writeBytecodeToFile(program.get(), file)))
    return Error{"the IR of this step cannot be written as bytecode"};
  file.flush();
  error = error ? error : file.error();
  file.clear_error();
  if (error)
    return Error{"cannot write the IR of this step: " + error.message()};
  return Done{};
}

} // namespace bufscope
