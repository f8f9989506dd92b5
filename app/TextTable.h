// Columns of text for a terminal.
#pragma once

#include <string>
#include <vector>

namespace bufscope {

class TextTable {
public:
  /// A title that starts with `>` is that of a column aligned to the right.
  explicit TextTable(std::vector<std::string> titles);

  void add(std::vector<std::string> row) { rows.push_back(std::move(row)); }
  bool empty() const { return rows.size() == 1; }
  std::string text() const;

private:
  std::vector<bool> alignsRight;
  std::vector<std::vector<std::string>> rows;
};

/// Breaks `text` into indented lines that fit a terminal.
std::string wrapped(const std::string &text, std::size_t indent);

} // namespace bufscope
