// bufscope conversion: what each flow op became in the stream dialect.
#include "app/TextTable.h"
#include "app/commands/Commands.h"
#include "core/explain/ConversionSentences.h"
#include "core/explain/Messages.h"
#include "core/explain/Words.h"
#include "core/export/Json.h"

namespace bufscope {
namespace {

QJsonObject entryJson(const Conversion::Entry &entry, const Run &run) {
  return {{"function", toJson(entry.function)},
          {"value", toJson(entry.from.label)},
          {"op", toJson(entry.from.opName)},
          {"line", lineJson(entry.from.pos)},
          {"became", arrayOf(entry.made, [](const Ref &op) { return toJson(op.opName); })},
          {"motion", toJson(motionId(entry.motion))},
          {"copiedBytes",
           arrayOf(entry.copies, [](const Allocation &copy) { return toJson(copy.bytes); })},
          {"text", toJson(describe(entry, run).plain())}};
}

Result<std::string> printConversion(const Invocation &call) {
  const Run &run = call.facts.run();
  BUFSCOPE_TRY(conversion, call.facts.get(ConversionQuery{run.findingsStep()}));
  QJsonArray ops;
  std::string text = choiceText(run) + "\nConverted by " + stepText(run.steps[conversion->step]) +
                     "; copies as of " + stepText(run.steps[conversion->lastOnHost]) + ".\n";
  for (const Conversion::Entry &entry : conversion->entries) {
    if (!call.function.empty() && entry.function != call.function)
      continue;
    ops.append(entryJson(entry, run));
    text += "\n" + placeText(call.facts.source(), entry.from.pos) + ": " + entry.from.label + ": " +
            motionText(entry) + "\n" + wrapped(describe(entry, run).plain(), 4);
  }
  QJsonObject document = runJson(call.facts);
  document["ops"] = ops;
  return call.json ? jsonText(document) : text;
}

} // namespace

Command conversionCommand() {
  return {
      "conversion", "Show what IREE's flow ops become in the stream dialect.", {}, printConversion};
}

} // namespace bufscope
