#include "core/compare/Origins.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace bufscope {
namespace {

/// Baselines hold digests, so they must be the same in every build.
std::string digest(std::string_view text) {
  constexpr int keptBytes = 6;
  return QCryptographicHash::hash(text, QCryptographicHash::Md5)
      .left(keptBytes)
      .toHex()
      .toStdString();
}

/// The line with `spell(value)` in the place of each name.
std::string respelled(const Listing &listing, int line, auto spell) {
  const std::string_view text = listing.lines[line];
  std::string result;
  std::size_t at = std::min(text.find_first_not_of(' '), text.size());
  for (const Mention &mention : listing.mentionsOn(line)) {
    result.append(text.substr(at, mention.column - at)).append(spell(mention.value));
    at = mention.column + mention.length;
  }
  return result.append(text.substr(at));
}

std::string formOf(const Listing &listing, const OpInfo &op) {
  std::string text = op.name;
  // A function's signature changes with any edit to its arguments.
  if (op.label.starts_with('@'))
    return digest(text);
  // The printer numbers aliases such as #map3 in the order it meets them.
  bool isInAlias = false;
  for (const char letter : respelled(listing, op.firstLine, [](ValueId) { return "%"; })) {
    isInAlias = letter == '#' || (isInAlias && std::isalnum(static_cast<unsigned char>(letter)));
    if (!isInAlias || letter < '0' || letter > '9')
      text += letter;
  }
  for (const ValueId result : op.results)
    text += listing.values[result].type;
  return digest(text);
}

} // namespace

bool isChosenName(const std::string &name) {
  static const QRegularExpression numbered(R"(^$|^%\d+$|_\d+$)");
  return !QString::fromStdString(name).contains(numbered);
}

Origins::Origins(Shared<Listing> given) : input(std::move(given)) {
  const Listing &text = *input;
  Table<OpId, std::vector<OpId>> users;
  users.resize(text.ops.size());
  for (const OpId id : text.ops.ids()) {
    const OpInfo &op = text.ops[id];
    byPos.try_emplace(op.pos, id);
    byKey.try_emplace(op.key, id);
    Origin origin{.function = text.functionName(id),
                  .op = op.name,
                  .name = op.results.empty() ? "" : op.label,
                  .form = formOf(text, op)};
    std::string from = origin.form;
    for (const ValueId operand : op.operands) {
      const OpId maker = text.values[operand].owner;
      const std::vector<ValueId> &results = text.ops[maker].results;
      const bool isResult = std::ranges::find(results, operand) != results.end();
      const ValueId first = isResult ? results.front() : text.ops[maker].arguments.front();
      from += (all.contains(maker) ? all[maker].inputs : "") + (isResult ? "#" : "^") +
              std::to_string(operand.index() - first.index());
      if (isResult)
        users[maker].push_back(id);
    }
    origin.inputs = digest(from);
    all.add(std::move(origin));
  }
  for (std::size_t index = all.size(); index-- > 0;) {
    Origin &origin = all[OpId(index)];
    const std::vector<OpId> &own = users[OpId(index)];
    // Sorted, so that moving a user changes nothing.
    std::multiset<std::string_view> following;
    for (const OpId user : own)
      following.insert(all[user].users);
    std::string into = origin.form;
    for (const std::string_view one : following)
      into += one;
    origin.users = digest(into);
    // All empty tensors of a type are computed from the same nothing.
    if (text.ops[OpId(index)].operands.empty() && !own.empty())
      origin.inputs = digest(origin.inputs + all[own.front()].inputs);
  }
  std::map<std::string, int> seen;
  for (Origin &origin : all)
    origin.twin = seen[origin.function + origin.inputs + origin.users]++;
}

OpId Origins::withKey(OpKey key) const {
  const auto found = byKey.find(key);
  return found == byKey.end() ? OpId() : found->second;
}

OpId Origins::of(const Ref &ref, const Facts &facts) const {
  if (const auto found = byPos.find(ref.pos); ref.pos && found != byPos.end())
    return found->second;
  // Bytecode has no places.
  if (!ref || !facts.source().isBytecode())
    return {};
  const auto listing = facts.get(ListingQuery{.state = ref.state});
  return listing ? withKey((*listing)->ops[ref.op].source) : OpId();
}

OpId Origins::of(const Finding &finding, const Facts &facts) const {
  const Ref &subject = finding.account.subject;
  const bool isTelling = subject && subject.opName != "func.func";
  Ref ref = isTelling || !finding.allocation ? subject : finding.allocation->at;
  ref.pos = finding.pos;
  return of(ref, facts);
}

std::map<Origin, OpId> Origins::find(const std::set<Origin> &others) const {
  using Key = std::string (*)(const Origin &);
  // From the surest sign to the weakest. An edit changes `inputs` only below it, and `users` only
  // above it. An empty key matches nothing.
  constexpr std::array<Key, 6> keys = {
      [](const Origin &o) { return o.inputs + o.users + o.name; },
      [](const Origin &o) { return isChosenName(o.name) ? o.form + o.name : ""; },
      [](const Origin &o) { return o.inputs + o.users + std::to_string(o.twin); },
      [](const Origin &o) { return isChosenName(o.name) ? o.op + o.name : ""; },
      [](const Origin &o) { return o.inputs; },
      [](const Origin &o) { return o.users; }};
  std::set<std::string> functions;
  for (const Origin &origin : all)
    functions.insert(origin.function);
  std::map<Origin, OpId> found;
  std::set<OpId> taken;
  for (const Key key : keys) {
    std::multimap<std::string, OpId> index;
    for (const OpId id : all.ids())
      if (std::string own = key(all[id]); !own.empty() && !taken.contains(id)) {
        index.emplace(own + "@" + all[id].function, id);
        // For an op whose function has been renamed.
        index.emplace(std::move(own), id);
      }
    for (const Origin &other : others) {
      if (found.contains(other))
        continue;
      const auto [first, end] = index.equal_range(
          key(other) + (functions.contains(other.function) ? "@" + other.function : ""));
      if (first != end && std::next(first) == end && taken.insert(first->second).second)
        found[other] = first->second;
    }
    if (found.size() == others.size())
      break;
  }
  return found;
}

std::string digestOf(const Listing &listing) {
  std::string text;
  for (int line = 0; line < listing.lines.count(); ++line)
    text += respelled(listing, line, [](ValueId id) { return "%" + std::to_string(id.index()); });
  return digest(text);
}

} // namespace bufscope
