#include "core/engine/reduce/Cuts.h"

#include "core/engine/ir/Diagnostics.h"
#include "core/engine/ir/Tags.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/Verifier.h>

namespace bufscope {
namespace {

using mlir::Attribute;
using mlir::Operation;
using mlir::Value;

/// A scalar constant or the like. It stays for as long as it is used, since an argument in its
/// place would only be harder to read.
bool isTrivial(Operation *op) {
  return op->getNumOperands() == 0 && op->getNumRegions() == 0 && op->getNumResults() == 1 &&
         !llvm::isa<mlir::ShapedType>(op->getResult(0).getType()) &&
         op->getName().getStringRef().contains("const");
}

void dropWeights(Operation *op) {
  constexpr std::int64_t largestKept = 16;
  for (const char *name : {"value", "values", "initial_value"}) {
    const auto given = op->getAttrOfType<mlir::TypedAttr>(name);
    const auto type = given ? llvm::dyn_cast<mlir::RankedTensorType>(given.getType()) : nullptr;
    const auto dense = llvm::dyn_cast_if_present<mlir::DenseElementsAttr>(given);
    if (!type || !type.hasStaticShape() || type.getNumElements() <= largestKept ||
        !type.getElementType().isIntOrFloat() || (dense && dense.isSplat()))
      continue;
    // Neither 0 nor, for floats, 1, with which much would fold away.
    const mlir::Type element = type.getElementType();
    const Attribute one = element.isInteger() ? Attribute(mlir::IntegerAttr::get(element, 1))
                                              : mlir::FloatAttr::get(element, 0.5);
    op->setAttr(name, mlir::DenseElementsAttr::get(type, one));
  }
}

/// Keeps the entries of a function's list of attributes that `from` names; -1 is for a new one.
void remapList(Operation *function, const char *name, const std::vector<int> &from,
               Attribute blank) {
  const auto old = function->getAttrOfType<mlir::ArrayAttr>(name);
  if (!old)
    return;
  llvm::SmallVector<Attribute> entries;
  for (const int index : from)
    entries.push_back(index >= 0 && std::cmp_less(index, old.size()) ? old[index] : blank);
  function->setAttr(name, mlir::ArrayAttr::get(function->getContext(), entries));
}

class Cutter {
public:
  Cutter(Operation *root, SourceTable &names) : ir(root), names(names) {
    for (const Value value : ir.allValues())
      if (!value.use_empty())
        onceUsed.insert(value);
    for (Operation *op : ir.allOps()) {
      if (const std::string name = symbolName(op); !name.empty())
        symbols[name].push_back(op);
      if (isTrivial(op) && !op->use_empty())
        removed.insert(op);
    }
  }

  Result<Done> run(const CutQuery &query) {
    for (const Cut &cut : query.cuts)
      if (ir.allOps().contains(cut.op) && cut.op != OpId(0))
        apply(cut.kind, ir[cut.op]);
    keep(ir.root());
    std::vector<Operation *> functions;
    for (Operation *op : ir.allOps())
      if (kept.contains(op) && isFunction(op) && !op->getRegion(0).empty())
        functions.push_back(op);
    for (Operation *function : functions)
      if (!isCalled(function))
        settleResults(function);
    for (Operation *op : ir.allOps())
      if (kept.contains(op) && !supplyOperands(op))
        return Error{"a value outside any function would be missing"};
    eraseTheRest();
    for (Operation *function : functions)
      settleArguments(function);
    if (!query.withWeights)
      ir.root()->walk(dropWeights);
    return Done{};
  }

private:
  /// A cut that does not suit its op changes nothing.
  void apply(Cut::Kind kind, Operation *op) {
    if (kind == Cut::Kind::Discard)
      discarded.insert(op);
    else if (kind == Cut::Kind::Remove || (kind == Cut::Kind::Bypass ? bypass(op) : unwrap(op)))
      removed.insert(op);
  }

  static bool bypass(Operation *op) {
    // Destinations come last, in the order of the results.
    llvm::SmallVector<Value> operands(op->getOperands());
    std::ranges::reverse(operands);
    bool bypassed = false;
    for (Value result : llvm::reverse(op->getResults())) {
      auto *same =
          llvm::find_if(operands, [&](Value value) { return value.getType() == result.getType(); });
      if (same == operands.end())
        continue;
      result.replaceAllUsesWith(*same);
      operands.erase(same);
      bypassed = true;
    }
    return bypassed;
  }

  static bool unwrap(Operation *op) {
    if (op->getNumRegions() == 0 || !op->getRegion(0).hasOneBlock() || isFunction(op) ||
        !functionAround(op) || op->getRegion(0).front().empty())
      return false;
    mlir::Block &body = op->getRegion(0).front();
    for (auto [result, yielded] : llvm::zip(op->getResults(), body.back().getOperands()))
      if (result.getType() == yielded.getType())
        result.replaceAllUsesWith(yielded);
    while (&body.front() != &body.back())
      body.front().moveBefore(op);
    return true;
  }

  /// Keeps `op` and what is not removed inside it, and brings back the constants and symbols that
  /// those need.
  void keep(Operation *first) {
    std::vector<Operation *> waiting = {first};
    auto refer = [&](mlir::SymbolRefAttr reference) {
      referenced.insert(reference.getRootReference());
      for (Operation *symbol : symbols.lookup(reference.getRootReference()))
        if (kept.contains(symbol->getParentOp()))
          waiting.push_back(symbol);
    };
    while (!waiting.empty()) {
      Operation *op = waiting.back();
      waiting.pop_back();
      if (!kept.insert(op).second)
        continue;
      for (const Value operand : op->getOperands())
        if (Operation *maker = operand.getDefiningOp(); maker && isTrivial(maker))
          waiting.push_back(maker);
      op->getRawDictionaryAttrs().walk(refer);
      if (Attribute properties = op->getPropertiesAsAttribute())
        properties.walk(refer);
      if (const auto callee = op->getAttrOfType<mlir::FlatSymbolRefAttr>("callee"))
        callers[callee.getValue()].push_back(op);
      for (mlir::Region &region : op->getRegions())
        for (Operation &inner : region.getOps())
          if (!removed.contains(&inner))
            waiting.push_back(&inner);
    }
  }

  bool isCalled(Operation *function) const { return referenced.contains(symbolName(function)); }

  static mlir::FunctionType typeOf(Operation *function) {
    const auto type = function->getAttrOfType<mlir::TypeAttr>("function_type");
    return type ? llvm::dyn_cast<mlir::FunctionType>(type.getValue()) : nullptr;
  }

  /// A value whose users are all gone is returned, or the passes would drop it with its copy.
  void settleResults(Operation *function) {
    mlir::Region &body = function->getRegion(0);
    if (!typeOf(function) || !body.hasOneBlock() || body.front().empty())
      return;
    Operation *exit = &body.front().back();
    llvm::SmallVector<Value> returned;
    std::vector<int> from;
    for (const auto [index, value] : llvm::enumerate(exit->getOperands()))
      if (kept.contains(ownerOf(value)) && !discarded.contains(ownerOf(value))) {
        returned.push_back(value);
        from.push_back(static_cast<int>(index));
      }
    auto isKept = [&](Operation *op) { return kept.contains(op); };
    for (Operation &op : body.front())
      for (const Value result : op.getResults())
        if (isKept(&op) && !discarded.contains(&op) && onceUsed.contains(result) &&
            llvm::none_of(result.getUsers(), isKept)) {
          returned.push_back(result);
          from.push_back(-1);
        }
    if (llvm::equal(returned, exit->getOperands()))
      return;
    mlir::Builder builder(function);
    exit->setOperands(returned);
    function->setAttr("function_type", mlir::TypeAttr::get(builder.getFunctionType(
                                           typeOf(function).getInputs(), exit->getOperandTypes())));
    remapList(function, "res_attrs", from, builder.getDictionaryAttr({}));
    remapList(function, "tied_operands", std::vector(from.size(), -1), builder.getIndexAttr(-1));
  }

  bool supplyOperands(Operation *op) {
    for (unsigned index = 0; index < op->getNumOperands(); ++index) {
      if (kept.contains(ownerOf(op->getOperand(index))))
        continue;
      const Value argument = argumentFor(op->getOperand(index), functionAround(op));
      if (!argument)
        return false;
      op->setOperand(index, argument);
    }
    return true;
  }

  /// A new argument of `function` that stands for `gone`, under its name. Callers pass it on.
  Value argumentFor(Value gone, Operation *function) {
    if (!function || !typeOf(function))
      return {};
    if (const Value known = added.lookup({function, gone}))
      return known;
    const auto result = llvm::dyn_cast<mlir::OpResult>(gone);
    SourceValue named =
        names.find(ownKey(gone.getLoc()))->values[result ? result.getResultNumber() : 0];
    // `%end#1` cannot be defined apart from its group.
    if (llvm::is_contained(named.name, '#'))
      named.name = "v" + llvm::join(llvm::split(named.name, '#'), "_");
    const OpKey key{StepId(0), static_cast<std::uint32_t>(names.entries.size())};
    names.entries.push_back({.values = {named}, .owner = keyOf(function)});
    const Value argument = function->getRegion(0).addArgument(
        gone.getType(), tagged(key, mlir::UnknownLoc::get(gone.getContext())));
    added[{function, gone}] = argument;
    for (Operation *call : callers.lookup(symbolName(function))) {
      const Value passed = argumentFor(gone, functionAround(call));
      if (!passed)
        return {};
      call->insertOperands(call->getNumOperands(), passed);
    }
    return argument;
  }

  void eraseTheRest() {
    std::vector<Operation *> outermost;
    for (Operation *op : ir.allOps())
      if (!kept.contains(op) && kept.contains(op->getParentOp()))
        outermost.push_back(op);
    for (Operation *op : outermost)
      op->dropAllReferences();
    for (Operation *op : outermost)
      op->erase();
  }

  void settleArguments(Operation *function) {
    const mlir::FunctionType type = typeOf(function);
    if (!type)
      return;
    mlir::Block &entry = function->getRegion(0).front();
    const bool mayDrop = !isCalled(function);
    auto isSpare = [&](mlir::BlockArgument argument) { return mayDrop && argument.use_empty(); };
    std::vector<int> from;
    for (const mlir::BlockArgument argument : entry.getArguments())
      if (!isSpare(argument))
        from.push_back(static_cast<int>(argument.getArgNumber()));
    entry.eraseArguments(isSpare);
    mlir::Builder builder(function);
    function->setAttr("function_type", mlir::TypeAttr::get(builder.getFunctionType(
                                           entry.getArgumentTypes(), type.getResults())));
    remapList(function, "arg_attrs", from, builder.getDictionaryAttr({}));
  }

  const Numbering ir;
  SourceTable &names;
  llvm::DenseSet<Value> onceUsed;
  llvm::DenseSet<Operation *> removed;
  llvm::DenseSet<Operation *> discarded;
  llvm::DenseSet<Operation *> kept;
  llvm::StringMap<std::vector<Operation *>> symbols;
  llvm::StringMap<std::vector<Operation *>> callers;
  llvm::StringSet<> referenced;
  llvm::DenseMap<std::pair<Operation *, Value>, Value> added;
};

} // namespace

Result<SharedOp> applyCuts(Operation *input, const CutQuery &query, SourceTable &names) {
  SharedOp rest = sharedClone(input);
  BUFSCOPE_TRY(done, Cutter(rest->get(), names).run(query));
  const DiagnosticCapture ignored(names);
  if (mlir::failed(mlir::verify(rest->get())))
    return Error{"what would be left is not valid"};
  return rest;
}

} // namespace bufscope
