#include "core/engine/ir/Tags.h"

#include <mlir/IR/AttrTypeSubElements.h>

namespace bufscope {
namespace {

using mlir::Attribute;
using mlir::Location;
using mlir::OpaqueLoc;

struct Tag {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Tag)
};

constexpr llvm::StringLiteral spelledPrefix = "bufscope.tag:";

Location taggedWith(std::uintptr_t bits, Location inner) {
  return OpaqueLoc::get(bits, mlir::TypeID::get<Tag>(), inner);
}

OpaqueLoc asTag(Location location) {
  auto opaque = llvm::dyn_cast<OpaqueLoc>(location);
  return opaque && opaque.getUnderlyingTypeID() == mlir::TypeID::get<Tag>() ? opaque : OpaqueLoc();
}

OpaqueLoc firstTag(Location location) {
  OpaqueLoc found = asTag(location);
  if (!found && !llvm::isa<mlir::FileLineColRange, mlir::UnknownLoc>(location))
    location->walk([&](Location inner) {
      found = asTag(inner);
      return found ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
    });
  return found;
}

template <class Loc, class Rule> void replaceLocations(mlir::Operation *root, Rule rule) {
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement([&](Loc location) -> std::optional<Attribute> { return rule(location); });
  replacer.recursivelyReplaceElementsIn(root, /*replaceAttrs=*/false, /*replaceLocs=*/true);
}

} // namespace

Location tagged(OpKey key, Location inner) {
  return taggedWith((key.madeBy.index() << 32U) | key.serial, inner);
}

OpKey ownKey(Location location) {
  const OpaqueLoc tag = asTag(location);
  if (!tag)
    return {};
  const std::uintptr_t bits = tag.getUnderlyingLocation();
  return {StepId(bits >> 32U), static_cast<std::uint32_t>(bits)};
}

llvm::SmallVector<OpKey, 4> lineage(Location location) {
  llvm::SmallVector<OpKey, 4> keys;
  for (OpaqueLoc tag = firstTag(location); tag; tag = firstTag(tag.getFallbackLocation()))
    keys.push_back(ownKey(tag));
  return keys;
}

OpKey sourceKey(Location location) {
  const auto keys = lineage(location);
  return !keys.empty() && keys.back().isFromSource() ? keys.back() : OpKey();
}

void stripTags(mlir::Operation *root) {
  replaceLocations<OpaqueLoc>(root, [](Location location) -> Attribute {
    while (const OpaqueLoc tag = asTag(location))
      location = tag.getFallbackLocation();
    return mlir::LocationAttr(location);
  });
}

void spellOutTags(mlir::Operation *root) {
  replaceLocations<OpaqueLoc>(root, [](OpaqueLoc location) -> Attribute {
    if (!asTag(location))
      return location;
    const auto name = mlir::StringAttr::get(
        location.getContext(), spelledPrefix + llvm::Twine(location.getUnderlyingLocation()));
    return mlir::NameLoc::get(name, location.getFallbackLocation());
  });
}

void readBackTags(mlir::Operation *root) {
  replaceLocations<mlir::NameLoc>(root, [](mlir::NameLoc location) -> Attribute {
    llvm::StringRef name = location.getName();
    std::uintptr_t bits = 0;
    if (!name.consume_front(spelledPrefix) || name.getAsInteger(10, bits))
      return location;
    return mlir::LocationAttr(taggedWith(bits, location.getChildLoc()));
  });
}

} // namespace bufscope
