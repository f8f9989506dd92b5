// Where the user is: one step, and one thing in it. Every panel follows it.
#pragma once

#include "core/explain/Decisions.h"
#include "core/investigation/Notebook.h"
#include "core/session/Latest.h"
#include "core/session/Session.h"

#include <deque>

namespace bufscope {

/// An op or value to point out in the text, with what it is to the selection.
struct Pointer {
  Ref at;
  QString role;
};

struct Position {
  StepId step;
  /// Whether the IR before the step is meant, and not that after it.
  bool isInput = false;
  OpId op;
  ValueId value;
  /// One of the deciding step's, and also the moment at which alias sets are shown.
  DecisionId decision;
  std::vector<Pointer> pointers;
};

class Selection : public QObject {
  Q_OBJECT

public:
  explicit Selection(Session &session, QObject *parent = nullptr);

  const Position &position() const { return current; }
  /// None until a step is selected.
  StateId state() const;
  /// The listing of `state()`. Null while it loads, or if it failed.
  const Shared<Listing> &listing() const { return text; }
  const QString &listingError() const { return problem; }
  /// Goes up with each move that should scroll the views, which a click within them should not.
  int moves() const { return moveCount; }
  /// Whether the user has chosen anything since the run began.
  bool isChosen() const { return chosen; }

  /// Keeps the selected op, as far as it can be followed there.
  void goToStep(StepId step, bool isInput = false);
  void goTo(const Ref &ref, std::vector<Pointer> pointers = {}, DecisionId decision = {});
  void goToDecision(const Decisions &decisions, DecisionId id);
  /// None until a step is selected, or a place is waited for.
  std::optional<Spot> place() const;
  /// To what is nearest to `wanted`, once the run has ended.
  void goToPlace(const Spot &wanted);
  /// Selects within the current listing, without scrolling.
  void pick(OpId op, ValueId value);
  bool canGoBack() const { return !past.empty(); }
  bool canGoForward() const { return !future.empty(); }
  void goBack() { travel(past, future); }
  void goForward() { travel(future, past); }
  /// For another input: the next run starts from nowhere.
  void forget();

  /// The step whose decisions go with the position, once it has ended.
  StepId decidingStep() const;
  /// Its decisions. If they are not there yet, null, and `decisionsArrived` follows.
  Shared<Decisions> decisions();
  const QString &decisionsError() const { return decisionsProblem; }
  /// The selected op and value, as they are in the IR that `decisions` are about.
  std::pair<OpId, ValueId> focusIn(const Decisions &decisions) const;

Q_SIGNALS:
  /// For a move or a pick, before `changed`, which also follows each answer that arrives.
  void navigated();
  void changed();
  void decisionsArrived();

private:
  void move(Position next, bool remember);
  void load();
  void travel(std::vector<Position> &from, std::vector<Position> &to);
  void onRestarted();
  void showInput();
  void returnToPlace();
  void visit(const Spot &wanted, bool remember);

  Session &session;
  Position current;
  Shared<Listing> text;
  /// Newest first. Large answers of other kinds can push them out of the session's cache.
  std::deque<Shared<Listing>> visited;
  QString problem;
  /// The op to look for once the listing is there.
  std::optional<std::variant<OpInfo, Spot>> carried;
  /// A copy of the selected step, which a rerun drops from the session.
  Step currentStep;
  /// Where to go when the run ends.
  std::optional<Spot> awaited;
  QTimer patience;
  std::vector<Position> past;
  std::vector<Position> future;
  int moveCount = 0;
  bool chosen = false;
  Latest loading;

  StepId decidedStep;
  bool wasDecidingCancelled = false;
  Shared<Decisions> decided;
  QString decisionsProblem;
  Latest deciding;
};

/// The definition, write and read of a conflict, or the value that is not writable.
std::vector<Pointer> pointersFor(const OutOfPlace &facts);

} // namespace bufscope
