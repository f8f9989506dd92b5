#include "core/engine/load/Spelling.h"

#include "core/engine/ir/Tags.h"

namespace bufscope {

using llvm::StringRef;
using mlir::Operation;

void tagAll(Operation *root, const Spelling &spelling, SourceTable &source) {
  auto add = [&](SourceEntry entry) {
    for (const SourceValue &value : entry.values)
      source.names.insert(StringRef(value.name).split('#').first);
    source.entries.push_back(std::move(entry));
    return OpKey{StepId(0), static_cast<std::uint32_t>(source.entries.size() - 1)};
  };
  root->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
    SourceEntry entry{.pos = spelling.posOf(op)};
    const auto place = llvm::dyn_cast<mlir::FileLineColLoc>(op->getLoc());
    const bool isImplicit = !entry.pos && op != root && source.posOf(keyOf(op->getParentOp()));
    if (isImplicit)
      entry.pos = source.posOf(keyOf(op->getParentOp()));
    else if (!llvm::isa<mlir::UnknownLoc>(op->getLoc()))
      source.hasOwnLocations |= !place || place.getFilename() != source.fileName;
    for (const mlir::OpResult result : op->getResults())
      entry.values.push_back({spelling.nameOf(result), result.getType(), !result.use_empty()});
    const SourcePos pos = entry.pos;
    const OpKey key = add(std::move(entry));
    op->setLoc(tagged(key, op->getLoc()));

    unsigned blockNumber = 0;
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region) {
        for (mlir::BlockArgument argument : block.getArguments()) {
          const OpKey own =
              add({pos, {{spelling.nameOf(argument), argument.getType()}}, key, blockNumber});
          argument.setLoc(tagged(own, argument.getLoc()));
          ++source.entries[key.serial].argumentCount;
        }
        ++blockNumber;
      }
  });
}

} // namespace bufscope
