// Shows a unified diff with its line numbers, and marks what differs within a changed line.
#pragma once

#include "views/code/CodeView.h"

namespace bufscope {

class DiffPreview : public CodeView {
public:
  DiffPreview();

  void setDiff(const std::shared_ptr<const Lines> &diff);

private:
  void decorate(int row, const Colours &colours, LineDecor &decor) const;

  /// For each row, its line in the file as it is now; 0 for a new line or a heading.
  std::vector<int> numbers;
};

} // namespace bufscope
