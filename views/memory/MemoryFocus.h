// The memory plan of the selected step, and the function and buffers in it that the user is on.
// All memory panels share one.
#pragma once

#include "core/explain/MemorySentences.h"
#include "views/Selection.h"

namespace bufscope {

class MemoryFocus : public QObject {
  Q_OBJECT

public:
  MemoryFocus(Session &session, Selection &selection, QObject *parent);

  /// Brings it up to date with the selection. While a newer plan is on its way, `plan` is null.
  void update();
  const Shared<MemoryPlan> &plan() const { return current; }
  const QString &error() const { return problem; }
  const FunctionPlan *function() const { return focused; }
  /// The buffer that the selected value is a view of.
  BufferId buffer() const { return selected; }
  /// The selected op, if it is in the function.
  OpId time() const;

  const MemoryOptions &options() const { return given; }
  void setOptions(MemoryOptions options);
  /// Heap bytes that a real run of the plan's state had in use, by op.
  const std::map<OpId, std::int64_t> &measured() const;
  void setMeasured(StateId state, std::map<OpId, std::int64_t> bytes);

  void choose(BufferId id);
  /// Sentences on the selected buffer: its life, its candidates, and whether it could share with
  /// the one before it.
  std::vector<Prose> story() const;

Q_SIGNALS:
  void changed();

private:
  StateId wantedState() const;
  bool isSelectionsState() const { return current && current->state() == selection.state(); }
  void follow();

  Session &session;
  Selection &selection;
  MemoryOptions given;
  /// The file that its bindings are for.
  QString fileName;
  StateId asked;
  Shared<MemoryPlan> current;
  QString problem;
  bool wasCancelled = false;
  const FunctionPlan *focused = nullptr;
  std::string functionName;
  BufferId selected;
  BufferId earlier;
  std::map<StateId, std::map<OpId, std::int64_t>> measurements;
  Latest planning;
};

} // namespace bufscope
