// bufscope history: what became of one value, step by step.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/export/Json.h"

namespace bufscope {
namespace {

Result<Done> checkValue(const QCommandLineParser &options) {
  if (!options.isSet("value"))
    return Error{"say which value to follow, with --value %NAME"};
  return Done{};
}

Result<std::string> printHistory(const Invocation &call) {
  const Run &run = call.facts.run();
  const StepId step = call.step ? call.step : StepId(0);
  const std::string name = readValueName(call.options);
  BUFSCOPE_TRY(line, readIndex(call.options, "line"));
  BUFSCOPE_TRY(listing, call.facts.get(ListingQuery{.state = run.steps[step].after}));
  std::vector<ValueId> found;
  for (const ValueId id : listing->values.ids())
    if (const ValueInfo &value = listing->values[id];
        value.name == name && (!line || listing->ops[value.owner].pos.line == *line) &&
        (call.function.empty() || listing->functionName(value.owner) == call.function))
      found.push_back(id);
  if (found.empty())
    return Error{"there is no value " + name + (line ? " on line " + std::to_string(*line) : "") +
                 " after step " + std::to_string(step.toInt())};
  auto functionOf = [&](ValueId id) { return listing->functionName(listing->values[id].owner); };
  if (functionOf(found.front()) != functionOf(found.back()))
    return Error{"several functions have a " + name + "; choose one with --function"};
  // Scalars inside a linalg body often reuse the name of a tensor.
  auto isScalar = [&](ValueId id) { return listing->values[id].type.empty(); };
  if (!std::ranges::all_of(found, isScalar))
    std::erase_if(found, isScalar);
  auto lineOf = [&](ValueId id) { return listing->ops[listing->values[id].owner].pos.line; };
  if (lineOf(found.front()) != lineOf(found.back()))
    return Error{"there is a " + name + " on line " + std::to_string(lineOf(found.front())) +
                 ", and another on line " + std::to_string(lineOf(found.back())) +
                 "; choose one with --line"};
  BUFSCOPE_TRY(biography,
               call.facts.get(BiographyQuery{listing->state, found.front(), run.lastStep()}));
  if (call.json) {
    QJsonObject document = runJson(call.facts);
    addBiography(document, *biography, run);
    return jsonText(document);
  }
  TextTable table({">step", "pass", ""});
  for (const Biography::Entry &entry : biography->entries)
    table.add(
        {std::to_string(entry.step.toInt()), run.steps[entry.step].pass, describe(entry).plain()});
  return table.text();
}

} // namespace

Command historyCommand() {
  return {"history",
          "Follow one value through all steps.",
          {{"value", "The value, as named in the input or after --step.", "%NAME"},
           {"line", "Of several values with that name, the one from this line.", "N"}},
          printHistory,
          /*reportsFaults=*/false,
          checkValue};
}

} // namespace bufscope
