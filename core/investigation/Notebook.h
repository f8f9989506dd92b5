// What the user has noted about a run: where they are, their bookmarks and their notes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace bufscope {

/// A position in terms that survive a rerun, an edit or another release, which ids do not.
struct Spot {
  int step = 0;
  std::string pass;
  /// For one function's share of a pass.
  std::string function;
  /// Whether the IR before the step is meant, and not that after it.
  bool isInput = false;
  /// The op's label and its line in the source. The label is empty for the step as a whole.
  std::string op;
  int line = 0;
  std::string value;

  bool operator==(const Spot &) const = default;
};

struct Bookmark {
  Spot place;
  std::string note;

  bool operator==(const Bookmark &) const = default;
};

struct Notebook {
  std::optional<Spot> place;
  /// The name of the main view on show.
  std::string view;
  std::vector<Bookmark> bookmarks;
  std::string notes;

  bool operator==(const Notebook &) const = default;
};

} // namespace bufscope
