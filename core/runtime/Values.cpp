#include "core/runtime/Values.h"

namespace bufscope {

Result<Values> Values::open(const Call &call, Outcome &outcome) {
  if (call.values == Call::Values::Ignore)
    return Values(call, outcome, {});
  BUFSCOPE_TRY(file, Mapping::of(call.valueFile, Mapping::Writes::Shared));
  return Values(call, outcome, file);
}

void Values::take(const Watch &watch, const std::function<Array()> &read) {
  if (call.values == Call::Values::Ignore || ++runs[watch.key] > 1)
    return;
  if (call.values == Call::Values::Record) {
    const Array value = read();
    if (value.data.size() > file.size - used)
      return;
    outcome.recorded[watch.key] = {value.type, static_cast<std::int64_t>(used)};
    used += value.data.copy(file.data.get() + used, value.data.size());
  } else if (const auto known = call.recorded.find(watch.key); known != call.recorded.end()) {
    const Array value = read();
    if (!value.type.holdsSameAs(known->second.type))
      return;
    const auto difference =
        differs(value.type, value.data.data(), file.data.get() + known->second.offset,
                {call.tolerance.relative, /*skipsNans=*/true});
    verdicts.emplace_back(watch.key, difference ? std::optional(WrongValue{watch.op, *difference})
                                                : std::nullopt);
  }
}

void Values::conclude() {
  std::erase_if(outcome.recorded, [&](const auto &entry) { return runs[entry.first] > 1; });
  for (const auto &[key, wrong] : verdicts) {
    if (runs[key] > 1)
      continue;
    ++outcome.comparedValues;
    if (!outcome.wrongValue)
      outcome.wrongValue = wrong;
  }
}

} // namespace bufscope
