// bufscope steps: the passes, with what each changed.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/explain/Words.h"
#include "core/export/Json.h"

namespace bufscope {
namespace {

Result<std::string> printSteps(const Invocation &call) {
  const Run &run = call.facts.run();
  if (call.json) {
    QJsonObject document = runJson(call.facts);
    addSteps(document, run, call.function);
    return jsonText(document);
  }
  TextTable table(
      {">step", "pass", ">time", ">ops", ">allocs", ">allocated", ">copies", ">copied", ""});
  for (const Step &step : run.steps) {
    const bool isWanted = call.function.empty() ? step.changed || isFault(step.status)
                                                : step.function == call.function;
    if (!step.function.empty() && !isWanted)
      continue;
    const Totals change = step.stage < 0 ? step.totalsAfter : step.totalsAfter - step.totalsBefore;
    table.add({std::to_string(step.id.toInt()),
               std::string(2 * static_cast<std::size_t>(step.depth), ' ') + step.title(),
               timeText(step), changeText(change.ops), changeText(change.allocs + change.allocas),
               sizeChangeText(change.allocatedBytes), changeText(change.copies),
               sizeChangeText(change.copiedBytes),
               remarkText(step).empty() && !step.changed && step.stage >= 0 ? "no change"
                                                                            : remarkText(step)});
  }
  const Step &last = run.steps[run.findingsStep()];
  return choiceText(run) + "\n\n" + table.text() + "\nAfter " + stepText(last) + ": " +
         totalsText(last.totalsAfter) + ".\n";
}

} // namespace

Command stepsCommand() {
  return {"steps", "List the passes, with what each changed.", {}, printSteps};
}

} // namespace bufscope
