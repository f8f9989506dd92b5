#include "views/decisions/DecisionsPanel.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::string operandText(const Decisions &decisions, DecisionId id) {
  const Decision &decision = decisions[id];
  return "#" + std::to_string(decision.use.operand) + " " +
         decisions.listing().values[decision.value].name;
}

std::vector<Row> makeRows(const Decisions &decisions) {
  const Listing &text = decisions.listing();
  std::vector<Row> rows;
  for (const DecisionId id : decisions.analysis().decisions.ids()) {
    const Decision &decision = decisions[id];
    const OpInfo &op = text.ops[decision.use.op];
    Row row{{Cell(QString::number(id.toInt()), id.toInt()), Decisions::verdictText(decision),
             operandText(decisions, id), op.label == op.name ? op.name : op.label + " = " + op.name,
             Cell::ordinal(op.pos.line), "@" + text.functionName(decision.use.op)}};
    if (!decision.inPlace())
      row.tone = decision.outOfPlace() ? Row::Tone::Caution : Row::Tone::Faint;
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Ref> refsTo(const Listing &text, const std::vector<ValueId> &values) {
  std::vector<Ref> refs;
  refs.reserve(values.size());
  for (const ValueId value : values)
    refs.push_back(refTo(text, value));
  return refs;
}

} // namespace

DecisionsPanel::DecisionsPanel(Session &session, Selection &selection)
    : TablePanel(session, selection, tr("Decisions"),
                 {"#", tr("Verdict"), tr("Operand"), tr("Op"), tr("Line"), tr("Function")}) {
  connect(&selection, &Selection::decisionsArrived, this, [this] {
    if (const auto action = std::exchange(postponed, nullptr))
      if (const Shared<Decisions> decisions = this->selection().decisions())
        action(*decisions);
  });
}

void DecisionsPanel::reset() {
  showMessage({});
  shown.reset();
  asked.reset();
  postponed = nullptr;
  tabulating.cancel();
}

void DecisionsPanel::refresh() {
  const Shared<Decisions> decisions = selection().decisions();
  if (!decisions) {
    asked.reset();
    tabulating.cancel();
    if (!selection().decisionsError().isEmpty())
      showMessage(selection().decisionsError());
    else
      showMessage(selection().decidingStep() || session().isRunning()
                      ? tr("Analysing…")
                      : tr("No step of this run runs One-Shot Bufferize."));
    return;
  }
  if (std::exchange(asked, decisions) != decisions)
    tabulating.run([decisions] { return makeRows(*decisions); },
                   [this, decisions](std::vector<Row> rows) {
                     shown = decisions;
                     setRows(std::move(rows));
                     describeUnavoidable();
                     requestRefresh();
                   });
  if (const DecisionId id = selection().position().decision; id && shown == decisions)
    follow(id.index());
}

void DecisionsPanel::describeUnavoidable() {
  if (const auto &conflict = shown->analysis().unavoidable) {
    details().paragraph(say("The analysis stopped at a conflict that no decision can avoid: ",
                            shown->describe(*conflict), "."));
    details().finish();
  }
}

void DecisionsPanel::describeRow(std::size_t row) {
  const DecisionId id(row);
  const Decision &decision = (*shown)[id];
  const Listing &text = shown->listing();
  Prose verdict =
      say("Operand #", std::to_string(decision.use.operand), " of ", refTo(text, decision.use.op),
          ", ", refTo(text, decision.value), ", is ", Decisions::verdictText(decision));
  if (const Prose reason = shown->reason(id); !reason.empty())
    verdict << ": " << reason;
  if (decision.outOfPlace())
    verdict << (decision.needsCopy ? ". It is copied"
                                   : ". It gets a new buffer, with nothing to copy");
  details().paragraph(verdict << ".");

  const AliasState sets = shown->stateAfter(id);
  details().paragraph(
      say("Its alias set now: ", refsTo(text, sets.aliasesOf(decision.value)), "."));
  if (const std::vector<ValueId> same = sets.equivalentsOf(decision.value); same.size() > 1)
    details().paragraph(say("Equivalent now: ", refsTo(text, same), "."));
  const std::vector<DecisionId> forced = shown->forcedBy(id);
  if (!forced.empty())
    details().paragraph("It was forced by these in-place decisions:");
  for (const DecisionId cause : forced)
    details().item(
        "#" + QString::number(cause.toInt()),
        [this, cause] { selection().goToDecision(*shown, cause); },
        say("operand ", operandText(*shown, cause), " of ", refTo(text, (*shown)[cause].use.op)));
}

QString DecisionsPanel::summarize(const std::vector<std::size_t> &rows) const {
  const auto outOfPlace = std::ranges::count_if(
      rows, [&](std::size_t row) { return (*shown)[DecisionId(row)].outOfPlace(); });
  return qt(counted(std::ssize(rows), "operand", "operands") + ", " + numberText(outOfPlace) +
            " out of place; step " + std::to_string(shown->analysis().step.toInt()) + ", " +
            shown->orderText());
}

void DecisionsPanel::withDecisions(std::function<void(const Decisions &)> action) {
  if (const Shared<Decisions> decisions = selection().decisions())
    action(*decisions);
  else
    postponed = std::move(action);
}

void DecisionsPanel::step(bool backwards, bool onlyOutOfPlace) {
  withDecisions([this, backwards, onlyOutOfPlace](const Decisions &decisions) {
    const auto count = static_cast<int>(decisions.analysis().decisions.size());
    const DecisionId from = selection().position().decision;
    const int direction = backwards ? -1 : 1;
    for (int index = !from && backwards ? count - 1 : from.toInt() + direction;
         index >= 0 && index < count; index += direction)
      if (!onlyOutOfPlace || decisions[DecisionId(index)].outOfPlace())
        return selection().goToDecision(decisions, DecisionId(index));
  });
}

void DecisionsPanel::runToSelectedOp() {
  withDecisions([this](const Decisions &decisions) {
    const OpId from = selection().focusIn(decisions).first;
    for (OpId op = from; decisions.listing().ops.contains(op); op = OpId(op.index() + 1))
      if (const std::vector<DecisionId> ids = decisions.onOp(op); !ids.empty())
        return selection().goToDecision(decisions, std::ranges::min(ids));
  });
}

} // namespace bufscope
