#include "app/TextTable.h"

#include <algorithm>
#include <sstream>

namespace bufscope {

TextTable::TextTable(std::vector<std::string> titles) {
  for (std::string &title : titles) {
    alignsRight.push_back(title.starts_with('>'));
    title.erase(0, alignsRight.back() ? 1 : 0);
  }
  add(std::move(titles));
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths(alignsRight.size());
  for (const auto &row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  std::string result;
  for (const auto &row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - row[column].size(), ' ');
      result += (alignsRight[column] ? padding + row[column] : row[column] + padding) + "  ";
    }
    result.erase(result.find_last_not_of(' ') + 1);
    result += '\n';
  }
  return result;
}

std::string wrapped(const std::string &text, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string result;
  std::string line;
  std::istringstream words(text);
  for (std::string word; words >> word;
       line += (line.empty() ? std::string(indent, ' ') : " ") + word)
    if (!line.empty() && line.size() + 1 + word.size() > width) {
      result += line + "\n";
      line.clear();
    }
  return result + line + "\n";
}

} // namespace bufscope
