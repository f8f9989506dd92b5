#include "core/export/HtmlListing.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

constexpr int mostLinesInFull = 20'000;
constexpr int contextLines = 6;
/// A browser lays out only the blocks that are in view.
constexpr int linesInBlock = 200;

} // namespace

HtmlListing::HtmlListing(Shared<Listing> listing, std::string prefix)
    : text(std::move(listing)), relatives(*text), prefix(std::move(prefix)) {}

std::string HtmlListing::anchorOf(const OpInfo &op) {
  return prefix + std::to_string(*anchored.insert(lineOf(op)).first);
}

void HtmlListing::addNote(const OpInfo &op, const char *style, const std::string &content) {
  notes[lineOf(op)] += std::string("<p class=\"") + style + "\">" + content + "</p>";
}

void HtmlListing::addNotes(const OpInfo &op, const OpNotes::mapped_type &topics) {
  constexpr std::int64_t mostUnfolded = 4;
  std::string rest;
  std::int64_t count = 0;
  for (const auto &[topic, texts] : topics)
    for (const std::string &note : texts) {
      if (topic == "conflicts") {
        addNote(op, "conflicts", htmlText(note));
        continue;
      }
      rest += element("p", htmlText(note));
      ++count;
    }
  notes[lineOf(op)] +=
      count <= mostUnfolded
          ? rest
          : element("details",
                    element("summary", numberText(count) + " notes on decisions and alias sets") +
                        rest);
}

std::vector<bool> HtmlListing::shownLines() const {
  const int count = text->lines.count();
  std::vector<bool> shown(count, count <= mostLinesInFull);
  for (const int line : anchored)
    std::fill(shown.begin() + std::max(0, line - contextLines),
              shown.begin() + std::min(count, line + contextLines + 1), true);
  return shown;
}

std::string HtmlListing::lineHtml(int line, const std::vector<int> &definitions) const {
  const std::string_view code = text->lines[line];
  std::string html;
  std::size_t at = 0;
  for (const Mention &mention : text->mentionsOn(line)) {
    const int definition = definitions[mention.value.index()];
    if (!mention.isDefinition && definition < 0)
      continue;
    const std::string name = htmlText(code.substr(mention.column, mention.length));
    html += htmlText(code.substr(at, mention.column - at)) +
            (mention.isDefinition ? "<b>" + name + "</b>"
                                  : htmlLink(prefix + std::to_string(definition), name));
    at = mention.column + mention.length;
  }
  const OpId op = text->opAt(line);
  const bool hasPlace = op && text->ops[op].firstLine == line && text->ops[op].pos;
  const auto note = notes.find(line);
  return "<div id=\"" + prefix + std::to_string(line) + "\"><i>" +
         (hasPlace ? std::to_string(text->ops[op].pos.line) : "") + "</i>" + html +
         htmlText(code.substr(at)) + (note == notes.end() ? "" : note->second) + "</div>\n";
}

std::string HtmlListing::html() const {
  const std::vector<bool> shown = shownLines();
  std::vector<int> definitions(text->values.size(), -1);
  for (const Mention &mention : text->mentions)
    if (mention.isDefinition && shown[mention.line])
      definitions[mention.value.index()] = mention.line;
  std::string html = R"(<div class="ir"><section>)";
  int written = 0;
  int skipped = 0;
  auto endGap = [&] {
    if (skipped > 0)
      html += R"(<div class="faint">… )" + counted(std::exchange(skipped, 0), "line", "lines") +
              " left out</div>\n";
  };
  for (int line = 0; line < text->lines.count(); ++line) {
    if (!shown[line]) {
      ++skipped;
      continue;
    }
    endGap();
    html += lineHtml(line, definitions);
    if (++written % linesInBlock == 0)
      html += R"(</section><section class="later">)";
  }
  endGap();
  return html + "</section></div>\n";
}

} // namespace bufscope
