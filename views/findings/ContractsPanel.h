// What each function does to its arguments, and who frees its results.
#pragma once

#include "views/common/TablePanel.h"

namespace bufscope {

class ContractsPanel : public TablePanel {
  Q_OBJECT

public:
  ContractsPanel(Session &session, Selection &selection);

protected:
  void refresh() override;
  void reset() override;
  void choose(std::size_t row) override { selection().goTo(entries[row].at); }
  void describeRow(std::size_t row) override;
  QString summarize(const std::vector<std::size_t> &rows) const override;

private:
  struct Entry {
    Ref at;
    Prose text;
    std::string type;
    bool isWritten = false;
  };
  struct Table {
    std::vector<Entry> entries;
    std::vector<Row> rows;
  };
  static Result<Table> tabulate(const Facts &facts);

  std::vector<Entry> entries;
  bool isAsked = false;
  Latest asking;
};

} // namespace bufscope
