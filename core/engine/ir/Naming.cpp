#include "core/engine/ir/Naming.h"

#include "core/engine/Foreign.h"
#include "core/engine/ir/Tags.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/OpImplementation.h>
#include <mlir/Interfaces/CastInterfaces.h>

namespace bufscope {
namespace {

using mlir::Operation;
using mlir::Value;
using SourceValues = llvm::SmallVector<const SourceValue *>;

/// Whether a value of type `now` can stand for one that the user gave the type `then`.
bool corresponds(mlir::Type then, mlir::Type now) {
  if (then == now || (llvm::isa<mlir::TensorType>(then) && foreign::isBuffer(now)))
    return true;
  if (!llvm::isa<mlir::TensorType, mlir::BaseMemRefType>(then) ||
      !llvm::isa<mlir::TensorType, mlir::BaseMemRefType>(now))
    return false;
  return mlir::succeeded(mlir::verifyCompatibleShape(then, now)) &&
         llvm::cast<mlir::ShapedType>(then).getElementType() ==
             llvm::cast<mlir::ShapedType>(now).getElementType();
}

std::string sanitized(llvm::StringRef text) {
  std::string name = text.str();
  for (char &letter : name)
    if (!llvm::isAlnum(letter) && !llvm::StringRef("$._-").contains(letter))
      letter = '_';
  return name.empty() || llvm::isDigit(name.front()) ? "v" + name : name;
}

/// `end#1` cannot be defined apart from its group.
std::string ungrouped(llvm::StringRef name) {
  const auto [group, index] = name.split('#');
  return index.empty() ? name.str() : sanitized((group + "." + index).str());
}

class Namer {
public:
  Namer(const Numbering &ir, const SourceTable &source) : ir(ir), source(source) {
    names.resize(ir.allValues().size());
  }

  Table<ValueId, std::string> run() && {
    findHeirs();
    nameWithin(ir.root());
    return std::move(names);
  }

private:
  /// For each op of the input, picks the op whose results now stand for its results.
  void findHeirs() {
    heirs.resize(source.entries.size());
    std::vector<int> ranks(heirs.size());
    for (Operation *op : ir.allOps()) {
      if (op->getNumResults() == 0)
        continue;
      const OpKey origin = sourceKey(op->getLoc());
      const SourceEntry *entry = source.find(origin);
      if (!entry)
        continue;
      if (entry->owner) {
        if (foreign::importsArgument(op))
          heirs[origin.serial] = op;
        continue;
      }
      // A replacement is built after its helpers, so of equals the last one wins.
      const int rank = rankAsHeir(op, origin, *entry);
      if (rank > 0 && rank >= ranks[origin.serial]) {
        ranks[origin.serial] = rank;
        heirs[origin.serial] = op;
      }
    }
  }

  static int rankAsHeir(Operation *op, OpKey origin, const SourceEntry &entry) {
    const bool sameTypes = llvm::equal(
        entry.values, op->getResultTypes(),
        [](const SourceValue &then, mlir::Type now) { return corresponds(then.type, now); });
    if (keyOf(op) == origin)
      return sameTypes ? 4 : 3;
    if (!sameTypes || op->hasTrait<mlir::OpTrait::ConstantLike>())
      return 0;
    return llvm::isa<mlir::CastOpInterface>(op) || foreign::isCast(op) ? 1 : 2;
  }

  /// Pairs values with the user's by position. If some were dropped, by type, where only one
  /// pairing is possible.
  static SourceValues align(llvm::ArrayRef<const SourceValue *> then, mlir::ValueRange now) {
    if (then.size() == now.size())
      return SourceValues(then);
    SourceValues forwards(now.size());
    SourceValues backwards(now.size());
    for (std::size_t from = 0, to = 0; from < then.size() && to < now.size(); ++from)
      if (corresponds(then[from]->type, now[to].getType()))
        forwards[to++] = then[from];
    for (std::size_t from = then.size(), to = now.size(); from > 0 && to > 0; --from)
      if (corresponds(then[from - 1]->type, now[to - 1].getType()))
        backwards[--to] = then[from - 1];
    for (auto [forward, backward] : llvm::zip(forwards, backwards))
      if (forward != backward)
        forward = nullptr;
    return forwards;
  }

  /// Follows the parser's scopes: an op's results are bound only after its regions have closed.
  void nameWithin(Operation *op) {
    if (op->hasTrait<mlir::OpTrait::IsIsolatedFromAbove>() && bound.empty())
      suffixes.clear();
    unsigned blockNumber = 0;
    for (mlir::Region &region : op->getRegions()) {
      const std::size_t outer = bound.size();
      if (auto named = llvm::dyn_cast<mlir::OpAsmOpInterface>(op); named && !region.empty())
        named.getAsmBlockArgumentNames(
            region, [&](Value value, llvm::StringRef name) { hints[value] = name.str(); });
      for (mlir::Block &block : region) {
        nameArguments(op, block, blockNumber++);
        for (Operation &inner : block) {
          nameWithin(&inner);
          nameResults(&inner);
        }
      }
      for (; bound.size() > outer; bound.pop_back())
        visible.erase(bound.back());
    }
  }

  void nameArguments(Operation *op, mlir::Block &block, unsigned blockNumber) {
    const OpKey key = keyOf(op);
    SourceValues then;
    if (const SourceEntry *entry = source.find(key))
      for (const SourceEntry &argument : llvm::ArrayRef(entry + 1, entry->argumentCount))
        if (argument.block == blockNumber)
          then.push_back(&argument.values.front());
    const SourceValues aligned = align(then, block.getArguments());
    for (const auto [argument, byPosition] : llvm::zip(block.getArguments(), aligned)) {
      // A rebuilt loop gives its arguments the locations of their initial values.
      const SourceEntry *own = source.find(ownKey(argument.getLoc()));
      const bool isOwn = own && own->owner && !visible.contains(own->values.front().name) &&
                         corresponds(own->values.front().type, argument.getType());
      const SourceValue *user = isOwn && (!foreign::isBuffer(argument.getType()) || isFunction(op))
                                    ? &own->values.front()
                                    : byPosition;
      if (user && !user->name.empty())
        bindUserName(argument, user->name);
      else
        bindNewName(argument, hintOr(argument, "arg"));
    }
  }

  void nameResults(Operation *op) {
    if (op->getNumResults() == 0)
      return;
    const OpKey origin = sourceKey(op->getLoc());
    const SourceEntry *entry = source.find(origin);
    SourceValues users(op->getNumResults());
    if (entry && heirs[origin.serial] == op)
      users = align(llvm::to_vector(llvm::make_pointer_range(entry->values)), op->getResults());
    const bool keepsGroups = entry && entry->values.size() == users.size();

    if (auto named = llvm::dyn_cast<mlir::OpAsmOpInterface>(op); named && !users.front())
      named.getAsmResultNames(
          [&](Value value, llvm::StringRef name) { hints[value] = name.str(); });
    for (const auto [result, user] : llvm::zip(op->getResults(), users)) {
      if (user && !user->name.empty()) {
        bindUserName(result, keepsGroups ? user->name : ungrouped(user->name));
        continue;
      }
      std::string name = hintOr(result, op->getName().getStringRef().rsplit('.').second);
      if (entry && !entry->values.empty() && !entry->values.front().name.empty() &&
          !op->hasTrait<mlir::OpTrait::ConstantLike>())
        name += "." + llvm::StringRef(entry->values.front().name).split('#').first.str();
      bindNewName(result, name);
    }
  }

  std::string hintOr(Value value, llvm::StringRef fallback) const {
    const auto hint = hints.find(value);
    return sanitized(hint == hints.end() || hint->second.empty() ? fallback : hint->second);
  }

  void bindUserName(Value value, llvm::StringRef name) {
    const auto [group, index] = name.split('#');
    if (index.empty() || index == "0")
      bind(visible.contains(group) ? unused(sanitized(group)) : group.str());
    names[ir.idOf(value)] = "%" + bound.back() + (index.empty() ? "" : "#" + index.str());
  }

  void bindNewName(Value value, const std::string &name) {
    bind(unused(name));
    names[ir.idOf(value)] = "%" + bound.back();
  }

  void bind(std::string name) {
    visible.insert(name);
    bound.push_back(std::move(name));
  }

  std::string unused(const std::string &base) {
    std::string name = base;
    while (visible.contains(name) || source.names.contains(name))
      name = base + "_" + std::to_string(++suffixes[base]);
    return name;
  }

  const Numbering &ir;
  const SourceTable &source;
  Table<ValueId, std::string> names;
  std::vector<Operation *> heirs;
  llvm::DenseMap<Value, std::string> hints;
  llvm::StringSet<> visible;
  std::vector<std::string> bound;
  llvm::StringMap<unsigned> suffixes;
};

} // namespace

Table<ValueId, std::string> nameValues(const Numbering &ir, const SourceTable &source) {
  return Namer(ir, source).run();
}

} // namespace bufscope
