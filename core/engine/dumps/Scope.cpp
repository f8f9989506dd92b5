#include "core/engine/dumps/Scope.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include <functional>

namespace bufscope {
namespace {

using llvm::StringRef;
using Aliases = llvm::StringMap<std::string>;

/// Longer ones stay aliases, so that a few lines cannot grow without bound.
constexpr std::size_t longestAlias = 1000;
constexpr int deepestScope = 32;

/// `line` itself, or else `spare`, filled with the line with its aliases spelled out.
StringRef expanded(StringRef line, const Aliases *aliases, std::string &spare) {
  if (!aliases || aliases->empty() || (!line.contains('#') && !line.contains('!')))
    return line;
  spare.clear();
  for (std::size_t at = 0; (at = line.find_first_of("#!")) != StringRef::npos;) {
    const StringRef name = line.substr(at, 1 + nameLength(line.substr(at + 1)));
    const auto found = aliases->find(name);
    (spare += line.take_front(at)) += found == aliases->end() ? name : StringRef(found->second);
    line = line.drop_front(at + name.size());
  }
  return spare += line;
}

std::string withoutLocations(StringRef code) {
  std::string kept;
  while (!code.empty()) {
    const AroundLocation split(code);
    kept += split.before;
    code = split.after;
  }
  return kept;
}

bool definesAlias(StringRef line) { return line.starts_with("#") || line.starts_with("!"); }

void sumUp(Scope &scope) {
  scope.totals = scope.ownTotals;
  scope.hash = scope.ownHash;
  for (const Scope::Part &part : scope.parts)
    if (part.inner) {
      scope.totals += part.inner->totals;
      scope.hash = llvm::hash_combine(scope.hash, part.inner->hash);
    }
}

/// After the last op inside, or else before the closing line.
auto placeForMore(std::vector<Scope::Part> &parts) {
  const auto last =
      llvm::find_if(llvm::reverse(parts), [](const Scope::Part &part) { return part.inner; });
  return last == parts.rend() ? parts.end() - 1 : last.base();
}

class Reader {
public:
  Reader(StringRef &text, int &line) : text(text), line(line) {}

  ScopePtr readDump() {
    auto scope = std::make_shared<Scope>();
    while (definesAlias(text) || text.starts_with("\n") || text.starts_with("\r\n")) {
      StringRef ahead = text;
      const auto [name, value] = takeLine(ahead).split(" = ");
      const StringRef spelled = expanded(value, aliases.get(), spare);
      auto goesOn = [](StringRef rest) {
        return !rest.empty() && StringRef(" ])>}").contains(rest.front());
      };
      // A location cannot be spelled out where its alias stands.
      if (const bool isLocation = name.starts_with("#loc");
          isLocation || spelled.size() > longestAlias || goesOn(ahead)) {
        do
          keepLine(*scope, /*counts=*/!isLocation);
        while (goesOn(text));
      } else {
        (*aliases)[name] = spelled;
        skipLine();
      }
    }
    aliases->erase("");
    if (!readOp(*scope, 0))
      return nullptr;
    for (bool inResources = false; !text.empty() && !text.starts_with(dumpHeader);) {
      inResources |= text.starts_with("{-#");
      if (!inResources && !text.starts_with("#loc") && !text.ltrim("\r\n").starts_with("{-#"))
        break;
      inResources &= !text.starts_with("#-}");
      keepLine(*scope, /*counts=*/false);
    }
    return scope;
  }

private:
  StringRef skipLine() {
    line += line > 0 ? 1 : 0;
    return takeLine(text);
  }

  StringRef keepLine(Scope &scope, bool counts = true) {
    const char *start = text.begin();
    if (scope.parts.empty() || scope.parts.back().text.end() != start)
      scope.parts.push_back({{start, 0}, line});
    const std::size_t before = text.size();
    const StringRef taken = skipLine();
    StringRef &kept = scope.parts.back().text;
    kept = {kept.begin(), kept.size() + before - text.size()};
    if (counts && !taken.empty())
      addToHash(scope, expanded(taken.ltrim(' '), aliases.get(), spare));
    return taken;
  }

  /// The generic form numbers values through a whole module, so there names must not count.
  void addToHash(Scope &scope, StringRef code) {
    if (code.contains(" loc("))
      code = unplaced = withoutLocations(code);
    for (std::size_t at = 0; scope.op.isGeneric() && (at = code.find('%')) != StringRef::npos;) {
      const StringRef name = code.substr(at, 1 + nameLength(code.substr(at + 1)));
      scope.ownHash = llvm::hash_combine(scope.ownHash, code.take_front(at),
                                         numbers.try_emplace(name, numbers.size()).first->second);
      code = code.drop_front(at + name.size());
    }
    scope.ownHash = llvm::hash_combine(scope.ownHash, code);
  }

  bool readOp(Scope &scope, int depth) {
    const std::optional<OpLine> first = OpLine::read(text);
    if (!first || !text.contains('\n'))
      return false;
    scope.op = *first;
    numbers.clear();
    scope.symbol = first->symbol();
    scope.indent = indentOfLine(text);
    scope.aliases = aliases;
    scope.ownTotals = first->totals();
    keepLine(scope);
    for (bool isOpen = first->opensRegion(); isOpen;) {
      if (text.empty() || text.starts_with(dumpHeader))
        return false;
      const std::optional<OpLine> op = OpLine::read(text);
      if (op && !first->isFunction() && depth < deepestScope && op->results.empty() &&
          (op->isFunction() || (op->opensRegion() && (op->isModule() || !op->symbol().empty())))) {
        auto inner = std::make_shared<Scope>();
        if (!readOp(*inner, depth + 1))
          return false;
        scope.parts.push_back({.inner = std::move(inner)});
        continue;
      }
      if (op)
        scope.ownTotals += op->totals();
      const StringRef taken = keepLine(scope);
      isOpen = indentOfLine(taken) != scope.indent || !taken.ltrim(' ').starts_with("}") ||
               taken.ends_with("{");
    }
    sumUp(scope);
    return true;
  }

  StringRef &text;
  int &line;
  std::shared_ptr<Aliases> aliases = std::make_shared<Aliases>();
  std::string spare;
  std::string unplaced;
  llvm::StringMap<unsigned> numbers;
};

/// How well `old` serves as the older self of `dump`; not at all with 0.
double likeness(const Scope &old, const Scope &dump, const llvm::StringSet<> &innerSymbols) {
  if (old.symbol != dump.symbol || old.op.name != dump.op.name)
    return 0;
  if (old.hash == dump.hash)
    return 3;
  // Several ops can have one name, or none: the variants of executables, and the modules in those.
  double shared = 0;
  double all = innerSymbols.size();
  for (const Scope::Part &part : old.parts)
    if (part.inner)
      (innerSymbols.contains(part.inner->symbol) ? shared : all) += 1;
  if (shared > 0)
    return 2 + (shared / (all + 1));
  return dump.op.isModule() && dump.symbol.empty()
             ? 0
             : 1 + (1.0 / static_cast<double>(2 + std::abs(old.totals.ops - dump.totals.ops)));
}

void renderInto(const Scope &scope, std::size_t indent, Scope::Text &out) {
  std::string spare;
  for (const Scope::Part &part : scope.parts) {
    if (part.inner)
      renderInto(*part.inner, indent + 2, out);
    int line = part.firstLine;
    for (StringRef text = part.text; !text.empty(); line += line > 0 ? 1 : 0) {
      const StringRef own = takeLine(text);
      const StringRef code = own.drop_front(std::min(scope.indent, indentOfLine(own)));
      out.text.append(indent, ' ').append(expanded(code, scope.aliases.get(), spare)) += '\n';
      out.origins.push_back({line, static_cast<int>(scope.indent) - static_cast<int>(indent)});
    }
  }
}

} // namespace

ScopePtr Scope::read(StringRef &text, int &line) { return Reader(text, line).readDump(); }

ScopePtr Scope::around(ScopePtr function) {
  Scope module{
      .op = {.name = "module"}, .parts = {{"module {\n"}, {"}\n"}}, .ownTotals = {.ops = 1}};
  return module.with(std::nullopt, std::move(function));
}

const Scope &Scope::at(const ScopePath &path) const {
  const Scope *scope = this;
  for (const std::size_t position : path)
    scope = scope->parts[position].inner.get();
  return *scope;
}

Scope::Match Scope::locate(const Scope &dump, const std::set<ScopePath> &taken) const {
  llvm::StringSet<> innerSymbols;
  for (const Part &part : dump.parts)
    if (part.inner)
      innerSymbols.insert(part.inner->symbol);
  std::optional<ScopePath> best;
  double bestLikeness = 0;
  int namesakes = 0;
  ScopePath path;
  const std::function<void(const Scope &)> visit = [&](const Scope &scope) {
    double found = likeness(scope, dump, innerSymbols);
    namesakes += found > 0 ? 1 : 0;
    found -= found > 0 && found < 2 && taken.contains(path) ? 0.5 : 0;
    if (found > bestLikeness) {
      bestLikeness = found;
      best = path;
    }
    for (std::size_t position = 0; position < scope.parts.size(); ++position)
      if (const ScopePtr &inner = scope.parts[position].inner) {
        path.push_back(position);
        visit(*inner);
        path.pop_back();
      }
  };
  visit(*this);
  return {best, dump.op.isFunction() && namesakes > 1 && at(*best).hash != dump.hash};
}

ScopePtr Scope::with(const std::optional<ScopePath> &path, ScopePtr dump) const {
  if (path && path->empty())
    return dump;
  auto changed = std::make_shared<Scope>(*this);
  if (path) {
    ScopePtr &inner = changed->parts[path->front()].inner;
    inner = inner->with(ScopePath(path->begin() + 1, path->end()), std::move(dump));
  } else {
    changed->parts.insert(placeForMore(changed->parts), {.inner = std::move(dump)});
  }
  sumUp(*changed);
  return changed;
}

ScopePtr Scope::withFunctions(std::vector<ScopePtr> &functions) const {
  auto changed = std::make_shared<Scope>(*this);
  llvm::StringMap<ScopePtr *> places;
  for (Part &part : changed->parts)
    if (part.inner && part.inner->op.isFunction())
      places.try_emplace(part.inner->symbol, &part.inner);
  std::vector<Part> added;
  for (ScopePtr &function : functions) {
    ScopePtr *place = places.lookup(function->symbol);
    if (!place)
      added.push_back({.inner = std::exchange(function, nullptr)});
    else if ((*place)->hash != function->hash)
      std::swap(*place, function);
    else
      function = *place;
  }
  changed->parts.insert(placeForMore(changed->parts), added.begin(), added.end());
  sumUp(*changed);
  return changed;
}

Scope::Text Scope::render() const {
  Text out;
  renderInto(*this, 0, out);
  return out;
}

} // namespace bufscope
