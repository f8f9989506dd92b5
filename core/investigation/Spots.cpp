#include "core/investigation/Spots.h"

#include <algorithm>
#include <tuple>

namespace bufscope {

Spot spotOf(const Step &step, bool isInput, const Listing *listing, OpId op, ValueId value) {
  Spot spot{step.id.toInt(), step.pass, step.function, isInput};
  if (listing && op) {
    spot.op = listing->ops[op].label;
    spot.line = listing->ops[op].pos.line;
    spot.value = value ? listing->values[value].name : "";
  }
  return spot;
}

StepId nearestStep(const Spot &spot, const Steps &steps) {
  return std::ranges::min_element(steps, {},
                                  [&](const Step &step) {
                                    return std::tuple(step.pass != spot.pass,
                                                      step.function != spot.function,
                                                      std::abs(step.id.toInt() - spot.step));
                                  })
      ->id;
}

std::pair<OpId, ValueId> nearestOp(const Spot &spot, const Listing &listing) {
  // An edit renumbers the ops, so only names and lines can be trusted.
  const OpId op =
      spot.op.empty() ? OpId() : listing.counterpart({.label = spot.op, .pos = {spot.line}});
  if (!op)
    return {};
  const OpInfo &info = listing.ops[op];
  for (const auto *values : {&info.results, &info.operands, &info.arguments})
    for (const ValueId value : *values)
      if (!spot.value.empty() && listing.values[value].name == spot.value)
        return {op, value};
  return {op, {}};
}

std::string spotText(const Spot &spot) {
  std::string text = spot.value.empty() ? spot.op : spot.value;
  if (spot.line > 0)
    text += ", line " + std::to_string(spot.line);
  text += text.empty() ? "" : ", ";
  if (spot.step == 0)
    return text + "in the input";
  return text + (spot.isInput ? "before " : "after ") + spot.pass + " (step " +
         std::to_string(spot.step) + ")";
}

} // namespace bufscope
