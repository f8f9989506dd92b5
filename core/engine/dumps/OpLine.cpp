#include "core/engine/dumps/OpLine.h"

#include "core/engine/Foreign.h"

#include <llvm/ADT/StringExtras.h>

namespace bufscope {
namespace {

using llvm::StringRef;

/// Whether the generic has two equal maps, and a body that only yields its input.
bool onlyCopies(StringRef line, StringRef following) {
  const StringRef maps = line.split("indexing_maps = [").second.split("], iterator_types").first;
  const std::size_t half = (maps.size() - 2) / 2;
  const StringRef label = takeLine(following).ltrim(' ');
  StringRef body = takeLine(following).ltrim(' ');
  return maps.size() > 2 && maps.take_front(half) == maps.take_back(half) &&
         label.count('%') == 2 && body.consume_front("linalg.yield ") &&
         label.starts_with(("^bb0(" + body.split(' ').first + ":").str());
}

std::optional<AllocationKind> kindOf(const OpLine &op, StringRef following) {
  using enum AllocationKind;
  if (op.name == "memref.alloc" || op.name == "memref.alloca")
    return op.name == "memref.alloc" ? Alloc : Alloca;
  if (op.name == "bufferization.clone")
    return Clone;
  if (op.name == "memref.copy" ||
      (op.results.empty() && (op.name == "linalg.copy" ||
                              (op.name == "linalg.generic" && onlyCopies(op.rest, following)))))
    return Copy;
  return foreign::allocationKindOf(op.name);
}

} // namespace

StringRef takeLine(StringRef &text) {
  const auto [line, rest] = text.split('\n');
  text = rest;
  return line.rtrim("\r ");
}

AroundLocation::AroundLocation(StringRef code) : before(code) {
  constexpr StringRef opening = " loc(";
  int depth = 0;
  bool isInString = false;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (isInString || code[at] == '"') {
      isInString = isInString != (code[at] == '"');
      at += code[at] == '\\' ? 1 : 0;
    } else if (depth == 0 && code.substr(at).starts_with(opening)) {
      before = code.take_front(at);
      at += opening.size() - 1;
      depth = 1;
    } else if (depth > 0 && code[at] == '(') {
      ++depth;
    } else if (depth > 1 && code[at] == ')') {
      --depth;
    } else if (depth == 1 && code[at] == ')') {
      location = code.slice(before.size() + opening.size(), at);
      after = code.drop_front(at + 1);
      return;
    }
  }
}

std::size_t nameLength(StringRef text) {
  return text
      .take_while(
          [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$' || c == '-'; })
      .size();
}

std::optional<OpLine> OpLine::read(StringRef text) {
  StringRef line = takeLine(text).ltrim(' ');
  OpLine op;
  if (line.starts_with("%")) {
    std::tie(op.results, line) = line.split(" = ");
    if (op.results.find_first_of("([<") != StringRef::npos)
      return std::nullopt;
  }
  line.consume_front("\"");
  op.name = line.take_front(nameLength(line));
  op.rest = line.drop_front(op.name.size());
  // A custom form may go on over several lines, and the default dialect is not spelled.
  if (op.name.empty() || !llvm::isAlpha(op.name.front()) ||
      (!op.name.contains('.') && op.results.empty() && op.name != "module" && op.name != "return" &&
       op.name != "call"))
    return std::nullopt;
  op.name.consume_front("builtin.");
  op.kind = kindOf(op, text);
  return op;
}

bool OpLine::isFunction() const {
  return name.ends_with(".func") || !foreign::namelessFunction(name).empty();
}

StringRef OpLine::symbol() const {
  if (const StringRef own = foreign::namelessFunction(name); !own.empty())
    return own;
  if (isGeneric())
    return rest.split("sym_name = \"").second.split('"').first;
  StringRef symbol =
      rest.take_until([](char c) { return c == '(' || c == '{' || c == '<'; }).split('@').second;
  return symbol.consume_front("\"") ? symbol.split('"').first
                                    : symbol.take_front(nameLength(symbol));
}

StringRef OpLine::bufferType() const {
  const StringRef type = rest.substr(rest.find("memref<"));
  return type.take_front(std::min(type.find_first_of(",>", type.find('<')), type.size() - 1) + 1);
}

Bytes OpLine::bytes() const {
  StringRef type = bufferType();
  Bytes count = type.consume_front("memref<") ? Bytes(1) : Bytes();
  for (std::int64_t size = 0; !type.consumeInteger(10, size) && type.consume_front("x");)
    count = times(count, size);
  if (type.consume_front("index"))
    return times(count, 8);
  type = type.ltrim("bfisu");
  std::uint16_t bits = 0;
  return type.consumeInteger(10, bits)
             ? Bytes()
             : times(count, static_cast<std::int64_t>(llvm::PowerOf2Ceil((bits + 7U) / 8)));
}

Totals OpLine::totals() const {
  Totals totals = kind ? totalsOf(*kind, bytes()) : Totals();
  totals.ops = 1;
  totals.frees = name.contains(".dealloc") ? 1 : 0;
  totals.llvmOps = name.starts_with("llvm.") ? 1 : 0;
  return totals;
}

} // namespace bufscope
