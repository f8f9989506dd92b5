#include "core/engine/dumps/TextListing.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/StringExtras.h>

namespace bufscope {
namespace {

using llvm::StringRef;

class Lister {
public:
  Lister(Listing &listing, const std::vector<SourcePos> &origins)
      : listing(listing), origins(origins) {}

  void run() {
    for (line = 0; line < listing.lines.count(); ++line) {
      const StringRef text = listing.lines[line];
      const std::size_t indent = indentOfLine(text);
      const std::optional<OpLine> op = OpLine::read(text);
      while (!open.empty() && (open.back().indent > indent || (op && open.back().indent == indent)))
        close();
      if (op)
        addOp(*op, indent);
      if (open.empty())
        continue;
      for (const Frame &frame : open)
        listing.ops[frame.op].lastLine = line;
      readNames(text, op ? indent + op->results.size() : 0,
                text.ends_with("{") || text.ltrim(' ').starts_with("^") ||
                    (op && op->isFunction()));
    }
    while (!open.empty())
      close();
  }

private:
  struct Frame {
    OpId op;
    std::size_t indent = 0;
    /// The values that go out of scope with it.
    std::vector<StringRef> inside;
  };

  void close() {
    listing.ops[open.back().op].end = listing.ops.nextId();
    for (const StringRef name : open.back().inside)
      visible.erase(name);
    open.pop_back();
  }

  void addOp(const OpLine &op, std::size_t indent) {
    const OpId parent = open.empty() ? OpId() : open.back().op;
    const OpId function = parent ? listing.ops[parent].function : OpId();
    std::string label = op.results.take_front(1 + nameLength(op.results.substr(1))).str();
    if (label.empty())
      label = op.isFunction() ? "@" + op.symbol().str() : op.name.str();
    const SourcePos origin = origins[line];
    open.push_back(
        {listing.ops.add(
             {.name = op.name.str(),
              .label = label,
              .parent = parent,
              .function = op.isFunction() ? listing.ops.nextId() : function,
              .pos = origin.line > 0
                         ? SourcePos{origin.line, origin.column + static_cast<int>(indent) + 1}
                         : SourcePos(),
              .firstLine = line}),
         indent});
  }

  /// The names before `resultsEnd` are results. New ones after it are arguments, if any can be.
  void readNames(StringRef text, std::size_t resultsEnd, bool hasArguments) {
    OpInfo &op = listing.ops[open.back().op];
    for (std::size_t at = 0; (at = text.find('%', at)) != StringRef::npos; ++at) {
      const StringRef name = text.substr(at, 1 + nameLength(text.substr(at + 1)));
      const bool isResult = at < resultsEnd;
      ValueId value = isResult ? ValueId() : visible.lookup(name);
      const bool defines = !value && name.size() > 1 && (isResult || hasArguments);
      if (defines) {
        value = visible[name] = listing.values.add({.name = name.str(), .owner = open.back().op});
        open[open.size() - (isResult && open.size() > 1 ? 2 : 1)].inside.push_back(name);
        (isResult ? op.results : op.arguments).push_back(value);
      } else if (value) {
        op.operands.push_back(value);
      }
      if (value)
        listing.mentions.push_back(
            {line, static_cast<int>(at), static_cast<int>(name.size()), value, defines});
    }
  }

  Listing &listing;
  const std::vector<SourcePos> &origins;
  int line = 0;
  std::vector<Frame> open;
  llvm::DenseMap<StringRef, ValueId> visible;
};

} // namespace

Listing listText(StateId state, Scope::Text text) {
  Listing listing{.state = state, .lines = Lines(std::move(text.text))};
  Lister(listing, text.origins).run();
  return listing;
}

Allocations allocationsInText(const Listing &listing) {
  Allocations found;
  for (const OpId id : listing.ops.ids()) {
    const OpInfo &info = listing.ops[id];
    const StringRef text = listing.lines.text();
    const std::optional<OpLine> op =
        OpLine::read(text.drop_front(listing.lines[info.firstLine].data() - text.data()));
    if (!op || !op->kind)
      continue;
    Ref at{.state = listing.state,
           .op = id,
           .label = info.label,
           .opName = info.name,
           .pos = info.pos};
    if (!info.results.empty())
      at.sourceName = listing.values[at.value = info.results.front()].name;
    bool isInLoop = false;
    for (OpId around = info.parent; around; around = listing.ops[around].parent)
      isInLoop |= llvm::any_of(std::array{".for", ".while", ".parallel"}, [&](StringRef loop) {
        return StringRef(listing.ops[around].name).contains(loop);
      });
    found.items.push_back({.kind = *op->kind,
                           .at = at,
                           .function = listing.functionName(id),
                           .bytes = op->bytes(),
                           .trips = {.open = isInLoop}});
  }
  return found;
}

void keyByText(Listing &listing) {
  for (OpInfo &op : listing.ops) {
    llvm::hash_code hash = llvm::hash_value(op.function ? listing.ops[op.function].label : "");
    for (const StringRef part : llvm::split(StringRef(listing.lines[op.firstLine]).ltrim(' '), '%'))
      hash = llvm::hash_combine(
          hash,
          part.drop_front(op.results.empty() && part.starts_with(op.name) ? 0 : nameLength(part)));
    op.key = {StepId(0), static_cast<std::uint32_t>(hash)};
  }
}

} // namespace bufscope
