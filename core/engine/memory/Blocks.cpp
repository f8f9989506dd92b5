#include "core/engine/memory/Blocks.h"

#include <mlir/Interfaces/ControlFlowInterfaces.h>

namespace bufscope {
namespace {

using mlir::Block;

std::string titleOf(const State &ir, Block &block, mlir::Operation *function) {
  mlir::Operation *parent = block.getParentOp();
  std::string title = ir.labelOf(parent);
  if (const SourcePos pos = ir.posOf(parent); pos && parent != function)
    title += " (line " + std::to_string(pos.line) + ")";
  if (parent->getNumRegions() > 1)
    title += ", region " + std::to_string(block.getParent()->getRegionNumber());
  if (!block.getParent()->hasOneBlock())
    title +=
        ", ^bb" + std::to_string(std::distance(block.getParent()->begin(), block.getIterator()));
  return title;
}

class BlockReader {
public:
  BlockReader(const State &ir, const Clock &clock, FunctionMemory &memory)
      : ir(ir), clock(clock), memory(memory) {}

  void addLive(Block &block, BlockLiveness &entry) const {
    const mlir::LivenessBlockInfo *info =
        block.getParent()->hasOneBlock() ? nullptr : clock.blockLiveness()->getLiveness(&block);
    for (const BufferId id : memory.buffers.ids()) {
      const Buffer &buffer = memory.buffers[id];
      if (!buffer.needed || !buffer.callee.empty() || buffer.storage == Storage::Constant)
        continue;
      const bool leavesByReturn = buffer.isReturned && buffer.needed.last >= entry.span.last &&
                                  buffer.at.op <= entry.span.last;
      const bool isIn =
          info ? anyView(buffer,
                         [&](mlir::Value v) { return info->isLiveIn(v) || isArgumentOf(v, block); })
               : buffer.at.op < entry.span.first && isNeededFrom(buffer, entry.span.first, block);
      const bool isOut =
          info && block.getNumSuccessors() > 0
              ? anyView(buffer,
                        [&](mlir::Value v) {
                          return info->isLiveOut(v) ||
                                 llvm::is_contained(block.back().getOperands(), v);
                        })
              : (info ? anyView(buffer,
                                [&](mlir::Value v) {
                                  return llvm::is_contained(block.back().getOperands(), v);
                                })
                      : leavesByReturn || ((isIn || entry.span.contains(buffer.at.op)) &&
                                           buffer.needed.last > clock.endOf(block.getParentOp())));
      if (isIn)
        entry.liveIn.push_back(id);
      if (isOut)
        entry.liveOut.push_back(id);
    }
  }

private:
  static bool isArgumentOf(mlir::Value value, Block &block) {
    return llvm::isa<mlir::BlockArgument>(value) && value.getParentBlock() == &block &&
           !value.use_empty();
  }

  bool anyView(const Buffer &buffer, llvm::function_ref<bool(mlir::Value)> holds) const {
    return llvm::any_of(buffer.views, [&](ValueId view) { return holds(ir[view]); });
  }

  /// Neither what another arm of a choice makes, nor what only that arm uses, is live in this one.
  bool isNeededFrom(const Buffer &buffer, OpId start, Block &block) const {
    mlir::Operation *parent = block.getParentOp();
    if (!isChoice(parent))
      return buffer.needed.last >= start;
    const Interval own = clock.spanOf(block);
    return buffer.at.op < clock.startOf(parent) &&
           (buffer.needed.last > clock.endOf(parent) ||
            llvm::any_of(buffer.accesses, [&](const Access &a) { return own.contains(a.op); }));
  }

  const State &ir;
  const Clock &clock;
  FunctionMemory &memory;
};

} // namespace

void addBlocks(const State &ir, const Clock &clock, mlir::Operation *function,
               FunctionMemory &memory) {
  llvm::MapVector<Block *, BlockId> ids;
  function->walk<mlir::WalkOrder::PreOrder>([&](Block *block) {
    mlir::Operation *parent = block->getParentOp();
    const bool isControlFlow =
        parent == function ||
        (llvm::isa<mlir::RegionBranchOpInterface>(parent) && ids.contains(parent->getBlock()));
    if (isControlFlow && !block->empty())
      ids[block] =
          memory.blocks.add({.title = titleOf(ir, *block, function), .span = clock.spanOf(*block)});
  });
  const BlockReader reader(ir, clock, memory);
  for (const auto &[block, id] : ids) {
    BlockLiveness &entry = memory.blocks[id];
    if (block->isEntryBlock())
      entry.parent = ids.lookup(block->getParentOp()->getBlock());
    for (Block *next : block->getSuccessors())
      entry.successors.push_back(ids.lookup(next));
    reader.addLive(*block, entry);
  }
}

} // namespace bufscope
