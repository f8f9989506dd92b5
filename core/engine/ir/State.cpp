#include "core/engine/ir/State.h"

#include "core/engine/ir/Naming.h"
#include "core/engine/ir/Tags.h"

namespace bufscope {
namespace {

std::string withoutIndex(llvm::StringRef name) { return name.split('#').first.str(); }

/// The user's name for the value that `location` descends from.
std::string sourceNameOf(mlir::Location location, const SourceTable &source) {
  const SourceEntry *entry = source.find(sourceKey(location));
  if (!entry || entry->values.empty() || entry->values.front().name.empty())
    return {};
  const auto *used = std::ranges::find_if(entry->values, &SourceValue::isUsed);
  return "%" + withoutIndex((used == entry->values.end() ? entry->values.front() : *used).name);
}

} // namespace

State::State(StateId id, SharedOp ir, const SourceTable &source)
    : Numbering(ir->get()), stateId(id), owned(std::move(ir)), table(source) {
  // MLIR numbers the ops of a block when first asked, which threads must not do at once.
  static std::mutex numbering;
  {
    const std::scoped_lock lock(numbering);
    root()->walk([](mlir::Block *block) {
      if (!block->isOpOrderValid())
        block->recomputeOpOrder();
    });
  }
  byKey.reserve(allOps().size());
  for (mlir::Operation *op : allOps())
    if (const OpKey key = keyOf(op))
      byKey.try_emplace(packed(key), op);
}

const std::string &State::nameOf(ValueId value) const {
  std::call_once(named, [&] { names = nameValues(*this, table); });
  return names[value];
}

std::string State::labelOf(mlir::Operation *op) const {
  if (op->getNumResults() > 0)
    return withoutIndex(nameOf(idOf(op->getResult(0))));
  if (const std::string symbol = symbolName(op); !symbol.empty() || functionAround(op) == op)
    return "@" + symbol;
  // Ops on buffers have no results, but are still known by the tensor that they computed.
  const bool standsForValue = keyOf(op).isFromSource() || op->getNumRegions() > 0;
  std::string name = standsForValue ? sourceNameOf(op->getLoc(), table) : std::string();
  return name.empty() ? op->getName().getStringRef().str() : name;
}

SourcePos State::posOf(mlir::Operation *op) const { return table.posOf(sourceKey(op->getLoc())); }

Ref State::ref(mlir::Operation *op) const {
  return {.state = stateId,
          .op = idOf(op),
          .label = labelOf(op),
          .sourceName = sourceNameOf(op->getLoc(), table),
          .opName = op->getName().getStringRef().str(),
          .pos = posOf(op)};
}

Ref State::ref(mlir::Value value) const {
  Ref result = ref(ownerOf(value));
  result.value = idOf(value);
  result.label = nameOf(result.value);
  if (table.names.contains(withoutIndex(result.label).substr(1)))
    result.sourceName = withoutIndex(result.label);
  else if (llvm::isa<mlir::BlockArgument>(value))
    result.sourceName.clear();
  return result;
}

} // namespace bufscope
