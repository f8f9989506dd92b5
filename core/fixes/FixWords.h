// Sentences and JSON about fixes, written once for the window and the terminal.
#pragma once

#include "core/fixes/Fix.h"

#include <QJsonObject>

namespace bufscope {

Change describe(const Rewrite &rewrite);

/// All that is to be done.
std::string fixText(const Fix &fix);
/// One change, with the number of its places.
std::string changeText(const Change &change);
/// "2 allocs, 1 copy (336 B), peak 672 B", or that the pipeline fails.
std::string costText(const std::optional<Cost> &cost);

struct Figure {
  std::string name;
  std::string before;
  std::string after;
  /// "2 → 0", or "2" if nothing changed.
  std::string text() const;
};
/// Allocs, copies, copied bytes and peak; then whatever else has changed.
std::vector<Figure> figuresOf(const std::optional<Cost> &before, const Cost &after);
/// Trade-offs, contracts, what is cured, and the proof.
std::vector<std::string> remarksOn(const Fix &fix, const FixReport &report);
/// What the search did, and what it left out.
std::string searchText(const FixReport &report);

void addFixes(QJsonObject &document, const FixReport &report);

} // namespace bufscope
