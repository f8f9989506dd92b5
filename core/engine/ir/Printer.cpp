#include "core/engine/ir/Printer.h"

#include "core/engine/Foreign.h"
#include "core/engine/ir/Sizes.h"
#include "core/engine/ir/Tags.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/StringExtras.h>
#include <mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h>
#include <mlir/IR/AsmState.h>
#include <mlir/IR/Builders.h>
#include <mlir/Interfaces/ViewLikeInterface.h>

namespace bufscope {
namespace {

using llvm::StringRef;
using mlir::Operation;

constexpr std::int64_t largestShownConstant = 32;

/// MLIR cannot be told to call a value `%17`, so it prints placeholders, which are replaced later.
RawText printWithPlaceholders(const State &state, const ListingQuery &query) {
  const OwnedOp scratch = state.root()->clone();
  const Numbering ir(scratch.get());
  mlir::Builder builder(scratch.get());
  setAttributes(ir, query.attributes);
  for (const ValueId id : ir.allValues().ids())
    ir[id].setLoc(mlir::NameLoc::get(builder.getStringAttr("v" + llvm::Twine(id.index()))));

  const bool withLocations = query.withLocations && state.source().hasOwnLocations;
  mlir::OpPrintingFlags flags;
  flags.printNameLocAsPrefix().enableDebugInfo(withLocations);
  // With any limit but 0, each resource is first spelled out, to be measured.
  if (!query.withWeights)
    flags.elideLargeElementsAttrs(largestShownConstant).elideLargeResourceString(0);
  mlir::AsmState::LocationMap places;
  mlir::AsmState printer(scratch.get(), flags, &places);
  if (withLocations) {
    for (const ValueId id : ir.allValues().ids())
      ir[id].setLoc(state[id].getLoc());
    stripTags(scratch.get());
  }

  RawText raw;
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (const ValueId id : ir.allValues().ids()) {
    ir[id].printAsOperand(stream, printer);
    // A region that shadows an operand prints its argument under the operand's name.
    raw.values.try_emplace(text, id);
    text.clear();
  }
  scratch.get()->print(stream, printer);
  raw.lines = Lines(std::move(text));
  for (Operation *op : ir.allOps())
    raw.opLines.add(static_cast<int>(places.lookup(op).first) - 1);
  return raw;
}

std::size_t indentOf(StringRef line) { return line.find_first_not_of(' '); }

int lastLineOf(const Lines &lines, int first) {
  const std::size_t indent = indentOf(lines[first]);
  int last = first;
  for (; last + 1 < lines.count(); ++last) {
    const StringRef next = lines[last + 1];
    const std::size_t at = indentOf(next);
    if (at == StringRef::npos || at < indent ||
        (at == indent && !StringRef("}^)]").contains(next[at])))
      break;
  }
  return last;
}

void describeOps(const State &state, const RawText &raw, Listing &listing) {
  auto idsOf = [&](auto &&values) {
    std::vector<ValueId> ids;
    for (const mlir::Value value : values)
      ids.push_back(state.idOf(value));
    return ids;
  };
  for (const OpId id : state.allOps().ids()) {
    Operation *op = state[id];
    const bool printed = raw.opLines[id] >= 0;
    const int line = printed ? raw.opLines[id] : listing.ops[OpId(id.index() - 1)].firstLine;
    listing.ops.add({.name = op->getName().getStringRef().str(),
                     .label = state.labelOf(op),
                     .parent = state.idOf(op->getParentOp()),
                     .function = state.idOf(functionAround(op)),
                     .key = keyOf(op),
                     .source = sourceKey(op->getLoc()),
                     .pos = state.posOf(op),
                     .firstLine = line,
                     .lastLine = printed ? lastLineOf(raw.lines, line) : line,
                     .operands = idsOf(op->getOperands()),
                     .results = idsOf(op->getResults()),
                     .arguments = idsOf(argumentsOf(op))});
    for (OpId around = id; around; around = listing.ops[around].parent)
      listing.ops[around].end = listing.ops.nextId();
  }
}

/// Goes by the attributes, which ops of another compiler have too.
void describeFunctions(const State &state, Listing &listing) {
  llvm::StringSet<> callees;
  for (Operation *op : state.allOps())
    if (op->getName().getStringRef().ends_with(".call"))
      if (const auto callee = op->getAttrOfType<mlir::SymbolRefAttr>("callee"))
        callees.insert(callee.getLeafReference());
  for (const OpId id : listing.ops.ids())
    if (OpInfo &info = listing.ops[id]; info.function == id) {
      const auto visibility =
          state[id]->getAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getVisibilityAttrName());
      info.isPrivate = visibility && visibility == "private";
      info.isCalled = callees.contains(symbolName(state[id]));
    }
}

/// Groups the buffers that may be views of one another.
llvm::IntEqClasses viewClasses(const State &state) {
  llvm::IntEqClasses classes(state.allValues().size());
  const mlir::BufferViewFlowAnalysis flow(state.root());
  llvm::DenseSet<mlir::Value> reached;
  for (const mlir::Value value : state.allValues())
    if (llvm::isa<mlir::BaseMemRefType>(value.getType()) && !reached.contains(value))
      for (const mlir::Value view : flow.resolve(value))
        if (const ValueId id = state.idOf(view);
            id && llvm::isa<mlir::BaseMemRefType>(view.getType())) {
          reached.insert(view);
          classes.join(state.idOf(value).index(), id.index());
        }
  for (const mlir::Value value : state.allValues())
    if (foreign::isBuffer(value.getType()))
      for (mlir::OpOperand &use : value.getUses())
        for (const mlir::Value view : foreign::viewsOf(use))
          classes.join(state.idOf(value).index(), state.idOf(view).index());
  return classes;
}

void describeValues(const State &state, Listing &listing) {
  const Sizer sizer(state.root());
  const llvm::IntEqClasses views = viewClasses(state);
  llvm::DenseMap<mlir::Type, std::string> types;
  for (const ValueId id : state.allValues().ids()) {
    const mlir::Type type = state[id].getType();
    ValueInfo info{.name = state.nameOf(id), .owner = state.idOf(ownerOf(state[id]))};
    if (llvm::isa<mlir::TensorType, mlir::BaseMemRefType>(type)) {
      const auto [known, isNew] = types.try_emplace(type);
      if (isNew)
        known->second = typeText(type);
      info.type = known->second;
      info.bytes = sizer.logicalBytes(type);
    }
    if (foreign::isBuffer(type)) {
      info.type = typeText(type);
      info.bytes = foreign::bytesOf(state[id]);
    }
    if (llvm::isa<mlir::BaseMemRefType>(type) || foreign::isBuffer(type))
      info.views = AliasSetId(views.findLeader(id.index()));
    listing.values.add(std::move(info));
  }
}

/// Replaces the placeholders with names.
class Renamer {
public:
  Renamer(const RawText &raw, Listing &listing) : raw(raw), listing(listing) {
    mentioned.resize(listing.values.size());
    text.reserve(raw.lines.text().size());
  }

  void run() && {
    for (line = 0; line < raw.lines.count(); ++line) {
      lineStart = text.size();
      StringRef rest = raw.lines[line];
      const OpId op = listing.opAt(line);
      const std::size_t equals = rest.find(" = ");
      if (op && listing.ops[op].firstLine == line && !listing.ops[op].results.empty() &&
          equals != StringRef::npos) {
        text.append(indentOf(rest), ' ');
        writeResults(listing.ops[op].results);
        rest = rest.drop_front(equals);
      }
      writeRest(rest);
      text += '\n';
    }
    text.resize(StringRef(text).rtrim('\n').size() + 1);
    listing.lines = Lines(std::move(text));
  }

private:
  void writeResults(llvm::ArrayRef<ValueId> results) {
    auto groupOf = [&](ValueId id) { return StringRef(listing.values[id].name).split('#').first; };
    while (!results.empty()) {
      const StringRef group = groupOf(results.front());
      const auto members = results.take_while([&](ValueId id) { return groupOf(id) == group; });
      for (const ValueId member : members)
        note(member, group.size());
      text += group;
      if (group.size() < listing.values[results.front()].name.size())
        text += ":" + std::to_string(members.size());
      results = results.drop_front(members.size());
      text += results.empty() ? "" : ", ";
    }
  }

  void writeRest(StringRef rest) {
    while (!rest.empty()) {
      std::size_t length = std::min(rest.find_first_of("%\""), rest.size());
      if (length == 0 && rest.front() == '"') {
        // MLIR prints a quote within a string as \22, so the next one ends it.
        length = std::min(rest.find('"', 1), rest.size() - 1) + 1;
      } else if (length == 0) {
        length =
            1 + rest.drop_front()
                    .take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '#'; })
                    .size();
        if (const auto found = raw.values.find(rest.take_front(length));
            found != raw.values.end()) {
          note(found->second, listing.values[found->second].name.size());
          text += listing.values[found->second].name;
          rest = rest.drop_front(length);
          continue;
        }
      }
      text += rest.take_front(length);
      rest = rest.drop_front(length);
    }
  }

  void note(ValueId value, std::size_t length) {
    // Outside its owner's lines, a first mention is a use in a block printed earlier.
    const OpInfo &owner = listing.ops[listing.values[value].owner];
    const bool defines = !mentioned[value.index()] && line >= owner.firstLine;
    if (defines)
      mentioned[value.index()] = true;
    listing.mentions.push_back({line, static_cast<int>(text.size() - lineStart),
                                static_cast<int>(length), value, defines});
  }

  const RawText &raw;
  Listing &listing;
  std::string text;
  std::vector<bool> mentioned;
  int line = 0;
  std::size_t lineStart = 0;
};

} // namespace

void setAttributes(const Numbering &ir, const std::vector<OpAttribute> &attributes) {
  mlir::Builder builder(ir.root());
  const Overloaded toAttribute{
      [&](const std::vector<std::string> &strings) -> mlir::Attribute {
        return builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(strings));
      },
      [&](int number) -> mlir::Attribute { return builder.getI32IntegerAttr(number); },
      [&](const std::vector<int> &numbers) -> mlir::Attribute {
        return builder.getI32ArrayAttr(numbers);
      }};
  for (const OpAttribute &attribute : attributes)
    ir[attribute.op]->setDiscardableAttr(attribute.name, std::visit(toAttribute, attribute.value));
}

Listing printListing(const State &state, const ListingQuery &query) {
  return makeListing(state, printWithPlaceholders(state, query));
}

Listing makeListing(const State &state, const RawText &raw) {
  Listing listing{.state = state.id()};
  describeOps(state, raw, listing);
  describeFunctions(state, listing);
  describeValues(state, listing);
  Renamer(raw, listing).run();
  return listing;
}

} // namespace bufscope
