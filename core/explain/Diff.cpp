#include "core/explain/Diff.h"

#include <dtl/dtl.hpp>

#include <unordered_set>

namespace bufscope {
namespace {

using Token = std::size_t;

/// What each line is matched by: the identity of the op that starts on it, else its text.
std::vector<Token> tokensOf(const Listing &listing, LineRange range) {
  std::vector<Token> tokens;
  for (int line = range.first; line < range.end; ++line) {
    const OpId op = listing.opAt(line);
    const Token identity =
        op ? (listing.ops[op].key.madeBy.index() << 32U) + listing.ops[op].key.serial : 0;
    const std::string_view text = listing.lines[line];
    const std::size_t start = std::min(text.find_first_not_of(' '), text.size());
    if (!op)
      tokens.push_back(std::hash<std::string_view>()(text));
    else if (listing.ops[op].firstLine == line)
      tokens.push_back(identity);
    else
      tokens.push_back(identity ^ std::hash<std::string_view>()(text.substr(start, 1)));
  }
  return tokens;
}

/// The tokens that the other side has too, with their lines. The rest cannot match, and would only
/// slow the search.
struct Matchable {
  std::vector<Token> tokens;
  std::vector<int> lines;

  Matchable(const std::vector<Token> &own, const std::vector<Token> &other) {
    const std::unordered_set<Token> wanted(other.begin(), other.end());
    for (std::size_t index = 0; index < own.size(); ++index)
      if (wanted.contains(own[index])) {
        tokens.push_back(own[index]);
        lines.push_back(static_cast<int>(index));
      }
  }
};

} // namespace

LineRange linesOf(const Listing &listing, std::string_view name) {
  if (name.empty())
    return {0, listing.lines.count()};
  const OpId function = listing.findFunction(name);
  if (!function)
    return {};
  return {listing.ops[function].firstLine, listing.ops[function].lastLine + 1};
}

std::vector<DiffRow> alignTokens(const std::vector<Token> &before,
                                 const std::vector<Token> &after) {
  const Matchable old(before, after);
  const Matchable fresh(after, before);
  dtl::Diff<Token> diff(old.tokens, fresh.tokens);
  diff.compose();

  std::vector<DiffRow> rows;
  int leftAt = 0;
  int rightAt = 0;
  auto advanceTo = [&](int leftEnd, int rightEnd) {
    while (leftAt < leftEnd || rightAt < rightEnd) {
      DiffRow row{leftAt < leftEnd ? leftAt++ : -1, rightAt < rightEnd ? rightAt++ : -1};
      row.same = row.before >= 0 && row.after >= 0 && before[row.before] == after[row.after];
      rows.push_back(row);
    }
  };
  std::size_t oldIndex = 0;
  std::size_t freshIndex = 0;
  for (const auto &[token, edit] : diff.getSes().getSequence()) {
    if (edit.type == dtl::SES_COMMON) {
      advanceTo(old.lines[oldIndex], fresh.lines[freshIndex]);
      advanceTo(leftAt + 1, rightAt + 1);
    }
    oldIndex += edit.type == dtl::SES_ADD ? 0 : 1;
    freshIndex += edit.type == dtl::SES_DELETE ? 0 : 1;
  }
  advanceTo(static_cast<int>(before.size()), static_cast<int>(after.size()));
  return rows;
}

std::vector<DiffRow> diffListings(const Listing &before, const Listing &after,
                                  std::string_view function) {
  const LineRange left = linesOf(before, function);
  const LineRange right = linesOf(after, function);
  std::vector<DiffRow> rows = alignTokens(tokensOf(before, left), tokensOf(after, right));
  for (DiffRow &row : rows) {
    row.before += row.before < 0 ? 0 : left.first;
    row.after += row.after < 0 ? 0 : right.first;
    row.same =
        row.before >= 0 && row.after >= 0 && before.lines[row.before] == after.lines[row.after];
  }
  return rows;
}

} // namespace bufscope
