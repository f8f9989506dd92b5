// The base of the tables that show a part of a report.
#pragma once

#include "core/explain/Findings.h"
#include "views/common/TablePanel.h"

namespace bufscope {

class ReportPanel : public TablePanel {
  Q_OBJECT

public:
  using RowMaker = std::vector<Row> (*)(const Report &, const Run &);
  ReportPanel(Session &session, Selection &selection, const QString &name,
              const QStringList &titles, RowMaker makeRows);

Q_SIGNALS:
  /// `finding` is in the report on `step`.
  void findingShown(const bufscope::Shared<bufscope::Finding> &finding, bufscope::StepId step);
  void reductionWanted(const bufscope::Shared<bufscope::Finding> &finding, bufscope::StepId step);

protected:
  void refresh() override;
  void reset() override;
  /// The step to report on; none while there is nothing to report yet. The default is the run's
  /// settled step.
  virtual StepId wantedStep() const;
  virtual void reportArrived() {}

  const Report &report() const { return *shown; }
  bool hasReport() const { return shown != nullptr; }
  void describeFinding(const Finding &finding);
  /// To what the finding is about, with its conflict marked.
  void goToCause(const Finding &finding);

private:
  RowMaker rowMaker;
  Shared<Report> shown;
  /// The state, and the step that failed.
  std::pair<StateId, StepId> asked;
  Latest asking;
};

Cell sizeCell(Bytes bytes);

} // namespace bufscope
