#include "core/engine/fixes/Spelled.h"

#include "core/engine/ir/Tags.h"

#include <llvm/ADT/StringExtras.h>

namespace bufscope {
namespace {

using llvm::StringRef;
using mlir::Operation;

bool isWordPart(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }
bool isNamePart(char c) { return isWordPart(c) || c == '-' || c == '#'; }

std::size_t stringLength(StringRef text) {
  std::size_t at = text.find('"') + 1;
  while ((at = text.find_first_of("\"\\", at)) != StringRef::npos && text[at] == '\\')
    at += 2;
  return std::min(at, text.size() - 1) + 1;
}

} // namespace

int nestingOf(StringRef token) {
  if (token.size() != 1)
    return 0;
  return static_cast<int>(StringRef("([{<").contains(token)) -
         static_cast<int>(StringRef(")]}>").contains(token));
}

Spelled::Spelled(const State &input, StringRef text)
    : input(input), text(text), lineEnd(text.split('\n').first.ends_with("\r") ? "\r\n" : "\n"),
      lineStarts{text.starts_with("\xEF\xBB\xBF") ? 3U : 0U} {
  for (std::size_t at = 0; (at = text.find('\n', at)) != StringRef::npos;)
    lineStarts.push_back(++at);
}

std::string Spelled::nameOf(mlir::Value value) const {
  const auto result = llvm::dyn_cast<mlir::OpResult>(value);
  const SourceEntry *entry = input.source().find(ownKey(value.getLoc()));
  const unsigned index = result ? result.getResultNumber() : 0;
  return entry && index < entry->values.size() && !entry->values[index].name.empty()
             ? "%" + entry->values[index].name
             : "";
}

StringRef Spelled::tokenAt(std::size_t at) const {
  StringRef rest = text.substr(at).ltrim();
  while (rest.starts_with("//"))
    rest = rest.substr(rest.find('\n')).ltrim();
  if (rest.starts_with("\"") || rest.starts_with("@\""))
    return rest.take_front(stringLength(rest));
  if (rest.starts_with("%") || rest.starts_with("@"))
    return rest.take_front(1 + rest.drop_front().take_while(isNamePart).size());
  if (rest.starts_with("->"))
    return rest.take_front(2);
  return rest.take_front(std::max<std::size_t>(1, rest.take_while(isWordPart).size()));
}

std::optional<std::size_t> Spelled::nameOffset(Operation *op) const {
  const SourcePos pos = input.posOf(op);
  if (!pos || std::cmp_greater(pos.line, lineStarts.size()) ||
      (op->getParentOp() && pos == input.posOf(op->getParentOp())))
    return std::nullopt;
  const std::size_t at = lineStarts[pos.line - 1] + pos.column - 1;
  const StringRef token = tokenAt(at).trim('"');
  return !token.empty() && op->getName().getStringRef().ends_with(token) ? std::optional(at)
                                                                         : std::nullopt;
}

std::optional<std::size_t> Spelled::beginOf(Operation *op) const {
  const std::optional<std::size_t> name = nameOffset(op);
  if (!name || op->getNumResults() == 0 || nameOf(op->getResult(0)).empty())
    return name;
  const std::string first = StringRef(nameOf(op->getResult(0))).split('#').first.str();
  for (std::size_t at = *name; (at = text.rfind('%', at)) != StringRef::npos;)
    if (tokenAt(at) == first && !text.slice(lineStart(at), at).contains("//"))
      return at;
  return std::nullopt;
}

std::vector<StringRef> Spelled::tokensOf(Operation *op) const {
  const std::optional<std::size_t> name = nameOffset(op);
  const auto next = op->getNextNode() ? beginOf(op->getNextNode()) : std::nullopt;
  const bool isImplicit = !op->getNextNode() || op->getNextNode() == &op->getBlock()->back();
  const bool stopsAtBody = isFunction(op);
  if (!name || (!next && !isImplicit && !stopsAtBody))
    return {};
  std::vector<StringRef> tokens;
  int depth = 0;
  for (StringRef token = tokenAt(*name); !token.empty() && (!next || offsetOf(token) < *next);
       token = tokenAt(offsetOf(token) + token.size())) {
    // An integer set has `<` and `>` that are no brackets.
    depth += token == "<" || token == ">" ? 0 : nestingOf(token);
    if (depth < 0 || (stopsAtBody && depth == 1 && token == "{"))
      break;
    tokens.push_back(token);
  }
  return tokens;
}

std::optional<Spelled::Span> Spelled::spanOf(Operation *op) const {
  const std::optional<std::size_t> begin = beginOf(op);
  const std::vector<StringRef> tokens = tokensOf(op);
  if (!begin || tokens.empty())
    return std::nullopt;
  return Span{*begin, offsetOf(tokens.back()) + tokens.back().size()};
}

/// Custom forms spell equal operands in the order in which the op holds them.
std::optional<StringRef> Spelled::tokenOf(mlir::OpOperand &operand) const {
  const std::string name = nameOf(operand.get());
  const mlir::OperandRange operands = operand.getOwner()->getOperands();
  std::vector<StringRef> found;
  int braces = 0;
  for (const StringRef token : tokensOf(operand.getOwner())) {
    braces += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    if (braces == 0 && token.starts_with("%") &&
        (token == name || token.str() + "#0" == name || token == name + "#0"))
      found.push_back(token);
  }
  if (std::cmp_not_equal(found.size(), llvm::count(operands, operand.get())))
    return std::nullopt;
  return found[llvm::count(operands.take_front(operand.getOperandNumber()), operand.get())];
}

std::optional<std::string> Spelled::copyOf(mlir::OpOperand &operand,
                                           const std::string &name) const {
  const std::optional<StringRef> token = tokenOf(operand);
  const std::optional<Span> span = spanOf(operand.getOwner());
  if (!token || !span)
    return std::nullopt;
  return text.slice(*nameOffset(operand.getOwner()), offsetOf(*token)).str() + name +
         text.slice(offsetOf(*token) + token->size(), span->end).str();
}

TextEdit Spelled::replace(StringRef token, std::string with) const {
  return {offsetOf(token), offsetOf(token) + token.size(), std::move(with)};
}

TextEdit Spelled::append(StringRef token, std::string more) const {
  return replace(token.take_back(0), std::move(more));
}

bool Spelled::startsLine(std::size_t at) const {
  return text.slice(lineStart(at), at).trim().empty();
}

std::size_t Spelled::aboveComments(std::size_t at) const {
  at = lineStart(at);
  while (at > 0 && text.slice(lineStart(at - 1), at).ltrim().starts_with("//"))
    at = lineStart(at - 1);
  return at;
}

std::optional<TextEdit> Spelled::insertAbove(Operation *op, llvm::ArrayRef<std::string> ops) const {
  const std::optional<std::size_t> begin = beginOf(op);
  if (!begin)
    return std::nullopt;
  if (!startsLine(*begin))
    return TextEdit{*begin, *begin, llvm::join(ops, " ") + " "};
  TextEdit edit{aboveComments(*begin), aboveComments(*begin), {}};
  for (const std::string &line : ops)
    edit.text += (text.slice(lineStart(*begin), *begin) + line + lineEnd).str();
  return edit;
}

std::optional<TextEdit> Spelled::erase(Operation *op) const {
  const std::optional<Span> span = spanOf(op);
  if (!span)
    return std::nullopt;
  const std::size_t next = std::min(text.find_first_not_of(" \t\r", span->end), text.size());
  if (!text.substr(next).starts_with("\n"))
    return TextEdit{span->begin, next, {}};
  return startsLine(span->begin) ? TextEdit{lineStart(span->begin), next + 1, {}}
                                 : TextEdit{span->begin, span->end, {}};
}

std::optional<Edits> Spelled::moveAbove(llvm::ArrayRef<Operation *> ops, Operation *target) const {
  std::optional<TextEdit> arrival = insertAbove(target, {});
  if (!arrival)
    return std::nullopt;
  arrival->text.clear();
  Edits edits;
  for (Operation *op : ops) {
    const std::optional<Span> span = spanOf(op);
    if (!span)
      return std::nullopt;
    const StringRef beside = text.substr(span->end).split('\n').first;
    if (startsLine(span->begin) && (beside.trim().empty() || beside.ltrim().starts_with("//"))) {
      edits.push_back({aboveComments(span->begin), span->end + beside.size() + 1, {}});
      arrival->text += text.slice(edits.back().begin, edits.back().end);
    } else {
      edits.push_back(*erase(op));
      arrival->text += insertAbove(target, text.slice(span->begin, span->end).str())->text;
    }
  }
  edits.push_back(std::move(*arrival));
  return edits;
}

std::optional<TextEdit> Spelled::markArgument(Operation *function, unsigned index,
                                              const std::string &attribute) const {
  const std::vector<StringRef> tokens = tokensOf(function);
  if (tokens.empty() || tokens.front().starts_with("\""))
    return std::nullopt;
  int depth = 0;
  unsigned position = 0;
  for (auto token = llvm::find(tokens, "("); token + 1 < tokens.end(); ++token) {
    depth += nestingOf(*token);
    const StringRef next = token[1];
    if (depth != 1 || (next != "," && next != ")" && next != "{" && next != "loc"))
      continue;
    if (position == index && next == "{")
      return append(next, attribute + (tokenAt(offsetOf(next) + 1) == "}" ? "" : ", "));
    if (position == index)
      return append(*token, " {" + attribute + "}");
    if (next == ")")
      break;
    position += next == "," ? 1 : 0;
  }
  return std::nullopt;
}

std::optional<TextEdit> Spelled::makePrivate(Operation *function) const {
  const std::vector<StringRef> tokens = tokensOf(function);
  if (tokens.size() > 1 && tokens[1].starts_with("@"))
    return append(tokens[0], " private");
  if (tokens.size() > 1 && (tokens[1] == "public" || tokens[1] == "nested"))
    return replace(tokens[1], "private");
  return std::nullopt;
}

} // namespace bufscope
