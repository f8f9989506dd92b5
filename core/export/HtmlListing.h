// One state of the IR in a report, with notes on its lines and links between its values.
#pragma once

#include "core/export/AnnotatedIr.h"
#include "core/export/Html.h"

#include <set>

namespace bufscope {

class HtmlListing {
public:
  /// `prefix` keeps its anchors apart from those of other listings.
  HtmlListing(Shared<Listing> listing, std::string prefix);

  const Listing &listing() const { return *text; }
  /// For an op of any state. Its line is shown, however long the listing is.
  std::string anchorOf(const OpInfo &op);
  /// `style` is a class of the report's style sheet, and `content` is HTML.
  void addNote(const OpInfo &op, const char *style, const std::string &content);
  /// Plain texts by topic. Where there are many, all but the conflicts are folded.
  void addNotes(const OpInfo &op, const OpNotes::mapped_type &topics);
  /// Of a very long listing, only the lines around anchors.
  std::string html() const;

private:
  int lineOf(const OpInfo &op) const { return text->ops[relatives.nearest(op)].firstLine; }
  std::vector<bool> shownLines() const;
  std::string lineHtml(int line, const std::vector<int> &definitions) const;

  Shared<Listing> text;
  Relatives relatives;
  std::string prefix;
  std::set<int> anchored;
  std::map<int, std::string> notes;
};

} // namespace bufscope
