#include "core/engine/fixes/Destinations.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/Dialect/Bufferization/IR/Bufferization.h>
#include <mlir/Dialect/Linalg/IR/Linalg.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/IR/Matchers.h>

namespace bufscope {
namespace {

using namespace mlir;

bool isReshape(Operation *op) {
  return isa_and_nonnull<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::CastOp>(op);
}

/// Each element of the destination belongs to one point of the op's loops.
linalg::LinalgOp asElementwise(OpOperand &destination) {
  auto op = dyn_cast<linalg::LinalgOp>(destination.getOwner());
  // On sparse tensors, an op skips the elements that are not stored.
  auto isEncoded = [](Type type) {
    const auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getEncoding();
  };
  return op && op.hasPureTensorSemantics() && llvm::none_of(op->getOperandTypes(), isEncoded) &&
                 op.isDpsInit(&destination) && op.getNumReductionLoops() == 0 &&
                 op.getMatchingIndexingMap(&destination).isPermutation()
             ? op
             : nullptr;
}

/// Where the buffer of `tensor` comes from, if all ops on the way are in place.
Value firstTensor(Value tensor) {
  for (tensor = viewedTensor(tensor); destinationOf(tensor);)
    tensor = viewedTensor(destinationOf(tensor)->get());
  return tensor;
}

/// A `tensor.empty` in its place would move the data to the default memory space.
bool hasMemorySpace(Value tensor) {
  Operation *first = firstTensor(tensor).getDefiningOp();
  if (auto alloc = dyn_cast_or_null<bufferization::AllocTensorOp>(first))
    return alloc.getMemorySpace().has_value();
  auto cast = dyn_cast_or_null<bufferization::ToTensorOp>(first);
  const auto buffer = cast ? dyn_cast<BaseMemRefType>(cast.getBuffer().getType()) : nullptr;
  return buffer && buffer.getMemorySpace();
}

/// Whether `value` will be in a buffer that the function allocates and may write.
bool hasOwnBuffer(Value value) {
  while (Operation *op = value.getDefiningOp()) {
    if (isa<tensor::EmptyOp, bufferization::AllocTensorOp, tensor::PadOp, tensor::ConcatOp,
            tensor::GenerateOp, tensor::SplatOp, tensor::FromElementsOp>(op))
      return true;
    if (isReshape(op) && op->getOperand(0).hasOneUse()) {
      value = op->getOperand(0);
      continue;
    }
    OpOperand *destination = destinationOf(value);
    if (!destination)
      return false;
    value = destination->get();
    if (matchPattern(value, m_Constant()))
      return true;
  }
  return false;
}

bool isDeadAfter(Value value, Operation *op) {
  return value.getParentBlock() == op->getBlock() &&
         llvm::all_of(value.getUses(), [&](OpOperand &use) {
           Operation *user = use.getOwner();
           auto styled = dyn_cast<DestinationStyleOpInterface>(user);
           const bool onlyReads =
               isa<tensor::ExtractOp, tensor::DimOp>(user) || (styled && styled.isDpsInput(&use));
           Operation *around = op->getBlock()->findAncestorOpInBlock(*user);
           return user == op || (onlyReads && around && around->isBeforeInBlock(op));
         });
}

/// The bracket that closes the one at or after `from`.
const StringRef *closing(const StringRef *from, const StringRef *end) {
  for (int depth = 0; from != end; ++from) {
    depth += nestingOf(*from);
    if (depth == 0 && nestingOf(*from) != 0)
      break;
  }
  return from;
}

} // namespace

Value viewedTensor(Value tensor) {
  while (isReshape(tensor.getDefiningOp()) || tensor.getDefiningOp<tensor::ExtractSliceOp>())
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

OpOperand *destinationOf(Value result) {
  auto op = result.getDefiningOp<DestinationStyleOpInterface>();
  return op && isa<TensorType>(result.getType()) && op.getNumDpsInits() == op->getNumResults()
             ? op.getTiedOpOperand(cast<OpResult>(result))
             : nullptr;
}

bool fillsGivenBuffer(OpOperand &destination) {
  auto cast = firstTensor(destination.get()).getDefiningOp<bufferization::ToTensorOp>();
  return cast && cast.getWritable();
}

bool overwrites(OpOperand &destination) {
  linalg::LinalgOp op = asElementwise(destination);
  return op && !op.payloadUsesValueFromOperand(&destination);
}

Value deadInputFor(OpOperand &destination) {
  if (!overwrites(destination))
    return {};
  const auto argument = dyn_cast<BlockArgument>(firstTensor(destination.get()));
  const bool isCallers = argument && isFunction(argument.getOwner()->getParentOp());
  if (isCallers || fillsGivenBuffer(destination) || hasMemorySpace(destination.get()))
    return {};
  auto op = cast<linalg::LinalgOp>(destination.getOwner());
  if (op.getNumDpsInits() != 1 || !op.getMatchingIndexingMap(&destination).isIdentity())
    return {};
  for (const Value input : op.getDpsInputs()) {
    const bool isInStep = llvm::all_of(op.getDpsInputOperands(), [&](OpOperand *use) {
      return use->get() != input || op.getMatchingIndexingMap(use).isIdentity();
    });
    Value root = input;
    while (root != destination.get() && destinationOf(root))
      root = destinationOf(root)->get();
    // It is computed there already.
    if (root == destination.get())
      return {};
    if (input.getType() == destination.get().getType() && isInStep && isDeadAfter(input, op) &&
        hasOwnBuffer(input) && !hasMemorySpace(input))
      return input;
  }
  return {};
}

std::string Destinations::newName(const std::string &role, Operation *user) {
  const std::string owner = user->getNumResults() > 0 ? text.nameOf(user->getResult(0)) : "";
  const std::string base =
      role + (owner.empty() ? "" : "_" + StringRef(owner).drop_front().split('#').first.str());
  std::string name = base;
  for (int number = 1; source.names.contains(name) || !given.insert(name).second; ++number)
    name = base + "_" + std::to_string(number);
  return "%" + name;
}

std::string Destinations::define(Prelude &prelude, const std::string &role, const std::string &op) {
  const std::string name = newName(role, prelude.user);
  prelude.lines.push_back(name + " = " + op);
  return name;
}

std::string Destinations::defineEmpty(Prelude &prelude, Value like) {
  const auto type = cast<RankedTensorType>(like.getType());
  Value root = like;
  while (OpOperand *destination = destinationOf(root))
    root = destination->get();
  auto empty = root.getDefiningOp<tensor::EmptyOp>();
  std::vector<std::string> sizes;
  for (unsigned axis = 0; axis < type.getRank(); ++axis) {
    if (!type.isDynamicDim(axis))
      continue;
    if (empty && empty.getType() == type) {
      sizes.push_back(text.nameOf(empty.getDynamicSize(axis)));
      continue;
    }
    const std::string index =
        define(prelude, "axis", "arith.constant " + std::to_string(axis) + " : index");
    sizes.push_back(
        define(prelude, "size",
               "tensor.dim " + text.nameOf(like) + ", " + index + " : " + typeText(type)));
  }
  return define(prelude, "empty",
                "tensor.empty(" + llvm::join(sizes, ", ") + ") : " + typeText(type));
}

std::optional<Edits> Destinations::finish(const Prelude &prelude, OpOperand &operand,
                                          const std::string &name) const {
  const std::optional<StringRef> token = text.tokenOf(operand);
  const std::optional<TextEdit> above = text.insertAbove(prelude.user, prelude.lines);
  if (!token || !above)
    return std::nullopt;
  return Edits{*above, text.replace(*token, name)};
}

std::optional<Edits> Destinations::fresh(OpOperand &destination) {
  const Value old = destination.get();
  if (!asElementwise(destination) || hasMemorySpace(old) ||
      (old.getDefiningOp<tensor::EmptyOp>() && old.hasOneUse()))
    return std::nullopt;
  if (!overwrites(destination))
    return passAsInput(destination);
  Prelude prelude{destination.getOwner()};
  return finish(prelude, destination, defineEmpty(prelude, old));
}

/// The block's last argument stays where it is, and so comes to stand for the new last input:
///   ins(%a) outs(%old) ^bb0(%x, %y)  becomes  ins(%a, %old) outs(%empty) ^bb0(%x, %y, %unused)
std::optional<Edits> Destinations::passAsInput(OpOperand &destination) {
  auto op = dyn_cast<linalg::GenericOp>(destination.getOwner());
  if (!op || op.getNumDpsInits() != 1)
    return std::nullopt;
  const std::vector<StringRef> all = text.tokensOf(op);
  const ArrayRef<StringRef> tokens(all);
  const StringRef *outs = llvm::find(tokens, "outs");
  const StringRef *ins = std::find(tokens.begin(), outs, "ins");
  const StringRef *mapsEnd = closing(std::find(tokens.begin(), outs, "indexing_maps"), outs);
  const StringRef *argumentsEnd = closing(std::find(outs, tokens.end(), "^"), tokens.end());
  if (mapsEnd == outs || argumentsEnd == tokens.end())
    return std::nullopt;
  Prelude prelude{op};
  const Value old = destination.get();
  std::optional<Edits> edits = finish(prelude, destination, defineEmpty(prelude, old));
  if (!edits)
    return std::nullopt;
  std::string map;
  if (mapsEnd[-2] == "#")
    map = "#" + mapsEnd[-1].str();
  else
    llvm::raw_string_ostream(map) << AffineMapAttr::get(op.getMatchingIndexingMap(&destination));
  edits->push_back(text.append(mapsEnd[-1], ", " + map));
  const std::string type = typeText(old.getType());
  if (ins == outs) {
    edits->push_back(text.replace(*outs, "ins(" + text.nameOf(old) + " : " + type + ") outs"));
  } else {
    edits->push_back(text.append(std::find(ins, outs, ":")[-1], ", " + text.nameOf(old)));
    edits->push_back(text.append(closing(ins, outs)[-1], ", " + type));
  }
  edits->push_back(text.append(argumentsEnd[-1], ", " + newName("unused", op) + ": " +
                                                     typeText(getElementTypeOrSelf(old))));
  return edits;
}

std::optional<Edits> Destinations::filled(OpOperand &destination) {
  const Value old = destination.get();
  SplatElementsAttr splat;
  if (overwrites(destination) || !matchPattern(old, m_Constant(&splat)) ||
      !isa<RankedTensorType>(old.getType()) ||
      !splat.getElementType().isSignlessIntOrIndexOrFloat())
    return std::nullopt;
  std::string number;
  llvm::raw_string_ostream(number) << splat.getSplatValue<Attribute>();
  Prelude prelude{destination.getOwner()};
  const std::string scalar = define(prelude, "value", "arith.constant " + number);
  const std::string type = typeText(old.getType());
  const std::string fill = "linalg.fill ins(" + scalar + " : " + typeText(splat.getElementType()) +
                           ") outs(" + defineEmpty(prelude, old) + " : " + type + ") -> " + type;
  return finish(prelude, destination, define(prelude, "init", fill));
}

std::optional<Edits> Destinations::unshared(OpOperand &destination) {
  Value old = destination.get();
  if (overwrites(destination) || hasMemorySpace(old) ||
      !isa_and_nonnull<linalg::FillOp, linalg::BroadcastOp>(old.getDefiningOp()) ||
      (old.hasOneUse() && old.getParentBlock() == destination.getOwner()->getBlock()))
    return std::nullopt;
  Prelude prelude{destination.getOwner()};
  const auto again = text.copyOf(*destinationOf(old), defineEmpty(prelude, old));
  return again ? finish(prelude, destination, define(prelude, "init", *again)) : std::nullopt;
}

std::optional<Edits> Destinations::redirect(OpOperand &operand, Value value) const {
  const std::optional<StringRef> token = text.tokenOf(operand);
  if (!token || text.nameOf(value).empty())
    return std::nullopt;
  Edits edits{text.replace(*token, text.nameOf(value))};
  Operation *old = operand.get().getDefiningOp();
  if (old && old->hasOneUse() && old->getNumRegions() == 0 && isMemoryEffectFree(old))
    if (const std::optional<TextEdit> erased = text.erase(old))
      edits.push_back(*erased);
  return edits;
}

} // namespace bufscope
