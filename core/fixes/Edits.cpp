#include "core/fixes/Edits.h"

#include "core/explain/Diff.h"

namespace bufscope {

Edited applyRewrites(std::string_view bytes, const std::vector<const Rewrite *> &rewrites) {
  Edited edited;
  std::multimap<std::pair<std::size_t, std::size_t>, const TextEdit *> edits;
  // Those that are taken do not overlap, so of those that begin before its end, the last ends last.
  auto isFree = [&](const TextEdit &edit) {
    const auto later = edits.lower_bound({edit.end, 0});
    return later == edits.begin() || std::prev(later)->second->end <= edit.begin;
  };
  for (const Rewrite *rewrite : rewrites)
    if (std::ranges::all_of(rewrite->edits, isFree)) {
      edited.applied.push_back(rewrite);
      for (const TextEdit &edit : rewrite->edits)
        edits.emplace(std::pair(edit.begin, edit.end), &edit);
    }
  std::size_t done = 0;
  for (const auto &[place, edit] : edits) {
    edited.bytes.append(bytes.substr(done, edit->begin - done)).append(edit->text);
    done = edit->end;
  }
  edited.bytes.append(bytes.substr(done));
  return edited;
}

std::optional<std::string> withPipelineLine(const Source &source, int chunk,
                                            const std::string &pipeline) {
  if (source.isBytecode() || (chunk == 0 && source.chunks().size() > 1) ||
      pipeline.find('\n') != std::string::npos)
    return std::nullopt;
  static const QRegularExpression header(R"(\A(?:\s*//[^\n]*\n)*?\s*//\s*pipeline:([^\r\n]*))");
  constexpr std::size_t longestHeader = 1U << 16U;
  std::string bytes(source.bytes());
  const Chunk &part = source.chunks().at(chunk);
  const std::string_view start =
      source.bytes().substr(part.begin, std::min(part.end - part.begin, longestHeader));
  // As Latin-1, positions are those of the bytes.
  if (const auto found = header.match(QString::fromLatin1(QByteArrayView(start))); found.hasMatch())
    return bytes.replace(part.begin + found.capturedStart(1), found.capturedLength(1),
                         " " + pipeline);
  const bool isCrLf = start.substr(0, start.find('\n')).ends_with('\r');
  return bytes.insert(part.begin, "// pipeline: " + pipeline + (isCrLf ? "\r\n" : "\n"));
}

std::string unifiedDiff(const Source &before, const Source &after, int context) {
  const std::vector<DiffRow> rows =
      diffListings({.lines = before.lines()}, {.lines = after.lines()});
  std::vector<bool> isShown(rows.size());
  for (std::ptrdiff_t index = 0; index < std::ssize(rows); ++index)
    if (!rows[index].same)
      std::fill(isShown.begin() + std::max<std::ptrdiff_t>(index - context, 0),
                isShown.begin() + std::min(index + context + 1, std::ssize(rows)), true);
  std::string text;
  for (std::size_t index = 0, oldLine = 1, newLine = 1; index < rows.size();) {
    const std::size_t oldStart = oldLine;
    const std::size_t newStart = newLine;
    const bool isHunk = isShown[index];
    std::string body;
    std::string added;
    for (; index < rows.size() && isShown[index] == isHunk; ++index) {
      const DiffRow &row = rows[index];
      oldLine += row.before >= 0 ? 1 : 0;
      newLine += row.after >= 0 ? 1 : 0;
      if (isHunk && row.before >= 0)
        body.append(row.same ? std::exchange(added, {}) + " " : "-")
            .append(before.lines()[row.before])
            .append("\n");
      if (row.after >= 0 && !row.same)
        added.append("+").append(after.lines()[row.after]).append("\n");
    }
    if (isHunk)
      text += "@@ -" + std::to_string(oldStart) + "," + std::to_string(oldLine - oldStart) + " +" +
              std::to_string(newStart) + "," + std::to_string(newLine - newStart) + " @@\n" + body +
              added;
  }
  return text;
}

} // namespace bufscope
