// Two listings lined up side by side.
#pragma once

#include "core/model/Listing.h"

#include <vector>

namespace bufscope {

struct LineRange {
  int first = 0;
  int end = 0;
};

struct DiffRow {
  /// Lines of the two listings; -1 where a side has none.
  int before = -1;
  int after = -1;
  bool same = false;

  bool operator==(const DiffRow &) const = default;
};

/// Lines up two sequences by index. A row is the `same` if its two tokens are.
std::vector<DiffRow> alignTokens(const std::vector<std::size_t> &before,
                                 const std::vector<std::size_t> &after);

/// The lines of the function called `name`; all lines if `name` is empty.
LineRange linesOf(const Listing &listing, std::string_view name);

/// An op is set beside itself even when its whole text has changed.
std::vector<DiffRow> diffListings(const Listing &before, const Listing &after,
                                  std::string_view function = {});

} // namespace bufscope
