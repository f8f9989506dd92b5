// bufscope ir: the IR after a step.
#include "app/commands/Commands.h"
#include "core/explain/Diff.h"
#include "core/export/Json.h"
#include "core/export/Reproduce.h"

namespace bufscope {
namespace {

std::string diffText(const Listing &before, const Listing &after, const std::string &function) {
  std::string text;
  for (const DiffRow &row : diffListings(before, after, function)) {
    if (!row.same && row.before >= 0)
      text.append("-").append(before.lines[row.before]).append("\n");
    if (row.after >= 0)
      text.append(row.same ? " " : "+").append(after.lines[row.after]).append("\n");
  }
  return text;
}

Result<std::string> textFor(const Invocation &call, const Step &step) {
  if (call.options.isSet("command")) {
    BUFSCOPE_TRY(command, optCommand(call.facts, step.id));
    return command + "\n";
  }
  const bool isDiff = call.options.isSet("diff");
  const std::string &function = call.function.empty() ? step.function : call.function;
  BUFSCOPE_TRY(after, call.facts.get(ListingQuery{
                          .state = step.after,
                          .withWeights = !isDiff && !call.options.isSet("elide-weights")}));
  if (isDiff) {
    BUFSCOPE_TRY(before, call.facts.get(ListingQuery{.state = step.before}));
    return diffText(*before, *after, function);
  }
  if (call.function.empty())
    return after->lines.text();
  // With the aliases above the module, which the function may use.
  std::string text;
  for (const LineRange range :
       {LineRange{0, after->ops[OpId(0)].firstLine}, linesOf(*after, function)})
    for (int line = range.first; line < range.end; ++line)
      text.append(after->lines[line]).append("\n");
  return text;
}

Result<std::string> printIr(const Invocation &call) {
  const Run &run = call.facts.run();
  const StepId step = call.step ? call.step : run.lastStep();
  BUFSCOPE_TRY(text, textFor(call, run.steps[step]));
  if (!call.json)
    return std::move(text);
  QJsonObject document = runJson(call.facts);
  document["step"] = stepJson(run, step);
  document[call.options.isSet("command") ? "command" : "ir"] = toJson(text);
  return jsonText(document);
}

} // namespace

Command irCommand() {
  return {"ir",
          "Print the IR after a step, by default the last.",
          {{"diff", "Show what the step changed."},
           {"elide-weights", "Leave out large constants."},
           {"command", "Print the mlir-opt command that reproduces the step."}},
          printIr};
}

} // namespace bufscope
