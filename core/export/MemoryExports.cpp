#include "core/export/MemoryExports.h"

#include "core/export/Json.h"

namespace bufscope {
namespace {

QJsonValue momentJson(const Ref &ref) {
  return ref ? QJsonValue(QJsonObject{{"time", ref.op.toInt()},
                                      {"name", toJson(ref.label)},
                                      {"line", lineJson(ref.pos)}})
             : QJsonValue();
}

QJsonValue intervalJson(Interval interval) {
  return interval ? QJsonValue(QJsonArray{interval.first.toInt(), interval.last.toInt()})
                  : QJsonValue();
}

void addReuseFields(QJsonObject &object, const FunctionPlan &plan, BufferId id,
                    const std::vector<BufferId> &arguments) {
  std::array<QJsonArray, 4> byFit;
  QJsonArray all;
  for (const int index : plan[id].reuseInputs) {
    all.append(index);
    byFit.at(static_cast<std::size_t>(fitOf(plan, id, arguments.at(index)))).append(index);
  }
  object["reuse_output"] = plan[id].reuseOutput;
  object["reuse_input_candidates"] = all;
  object["candidateFit"] = QJsonObject{{"fits", byFit[0]},
                                       {"doesNotFit", byFit[1]},
                                       {"layoutsDiffer", byFit[2]},
                                       {"dependsOnRunTimeSizes", byFit[3]}};
}

QJsonObject bufferJson(const FunctionPlan &plan, BufferId id,
                       const std::vector<BufferId> &arguments) {
  const Buffer &buffer = plan[id];
  QJsonObject object{
      {"name", toJson(buffer.at.label)},
      {"storage", toJson(storageId(buffer.storage))},
      {"memorySpace", buffer.memorySpace.empty() ? QJsonValue() : toJson(buffer.memorySpace)},
      {"type", toJson(buffer.type)},
      {"line", lineJson(buffer.at.pos)},
      {"bytes", toJson(plan.size(id))},
      {"size", toJson(buffer.bytes.text())},
      {"trips", toJson(plan.trips(id))},
      {"held", arrayOf(buffer.held, intervalJson)},
      {"needed", intervalJson(buffer.needed)},
      {"firstWrite", momentJson(buffer.firstWrite)},
      {"lastUse", momentJson(buffer.lastUse)},
      {"frees", arrayOf(buffer.frees, [](const Free &free) { return momentJson(free.at); })},
      {"returned", buffer.isReturned},
      {"offset", toJson(plan.offset(id))}};
  if (buffer.at.opName == "memref.alloc")
    addReuseFields(object, plan, id, arguments);
  return object;
}

QJsonObject poolJson(const FunctionPlan &plan, const Pool &pool) {
  auto nameOf = [&](BufferId id) { return toJson(bufferName(plan[id])); };
  const bool isPacked = pool.storage != Storage::Constant && pool.storage != Storage::Argument;
  auto figure = [&](std::int64_t bytes, bool applies = true) {
    return toJson(pool.unsized > 0 || !applies ? Bytes() : bytes);
  };
  return {{"storage", toJson(storageId(pool.storage))},
          {"memorySpace", pool.memorySpace.empty() ? QJsonValue() : toJson(pool.memorySpace)},
          {"peakBytes", figure(pool.curve.peak)},
          {"packedBytes", figure(pool.packed, isPacked)},
          {"lowerBoundBytes", figure(pool.lowerBound, isPacked)},
          {"knownPeakBytes", toJson(Bytes(pool.curve.peak))},
          {"unsized", toJson(Bytes(pool.unsized))},
          {"aliveAtPeak", pool.curve.peakAt && isPacked
                              ? arrayOf(plan.aliveAt(pool, pool.curve.peakAt), nameOf)
                              : QJsonArray()}};
}

QJsonObject functionJson(const FunctionPlan &plan) {
  const std::vector<BufferId> arguments = argumentBuffers(plan);
  QJsonArray buffers;
  for (const BufferId id : plan.facts().buffers.ids())
    if (plan[id].callee.empty())
      buffers.append(bufferJson(plan, id, arguments));
  std::int64_t packed = 0;
  std::int64_t lowerBound = 0;
  for (const Pool &pool : plan.pools())
    if (pool.storage == Storage::Heap) {
      packed = plus(packed, pool.packed);
      lowerBound = plus(lowerBound, pool.lowerBound);
    }
  const Bytes peak = plan.peak(Storage::Heap);
  return {{"name", toJson(plan.facts().name)},
          {"peakBytes", toJson(peak)},
          {"packedBytes", toJson(peak ? packed : Bytes())},
          {"lowerBoundBytes", toJson(peak ? lowerBound : Bytes())},
          {"stackBytes", toJson(plan.peak(Storage::Stack))},
          {"constantBytes", toJson(plan.peak(Storage::Constant))},
          {"argumentBytes", toJson(plan.peak(Storage::Argument))},
          {"exact", plan.isExact()},
          {"pools", arrayOf(plan.pools(), [&](const Pool &pool) { return poolJson(plan, pool); })},
          {"buffers", buffers},
          {"reuse", arrayOf(reuseTemporaries(plan), [&](const Reuse &reuse) {
             return QJsonObject{{"from", toJson(plan[reuse.donor].at.label)},
                                {"to", toJson(plan[reuse.taker].at.label)},
                                {"savedBytes", toJson(Bytes(reuse.savedBytes))},
                                {"inPlace", reuse.isInPlace}};
           })}};
}

} // namespace

void addMemory(QJsonObject &document, const MemoryPlan &plan, const Run &run,
               const std::string &function) {
  QJsonArray functions;
  QJsonArray findings;
  const Hazards hazards(plan, run);
  for (const FunctionPlan &one : plan.functions()) {
    if (!function.empty() && one.facts().name != function)
      continue;
    functions.append(functionJson(one));
    for (const Hazard &hazard : hazards.in(one))
      findings.append(findingJson(asFinding(hazard, one.facts().name), run));
  }
  document["functions"] = functions;
  for (const Step &step : run.steps)
    if (step.statistic)
      document["transientMemorySize"] = toJson(step.statistic);
  if (!document.contains("findings"))
    document["findings"] = findings;
}

void addPlacement(QJsonObject &document, const Placement &placement) {
  document["placement"] = QJsonObject{
      {"peakBefore", toJson(placement.peakBefore)},
      {"peakAfter", toJson(placement.peakAfter)},
      {"changes", arrayOf(placement.changes, [](const PlacementChange &change) {
         return QJsonObject{
             {"kind", toJson(change.kind)},           {"function", toJson(change.function)},
             {"value", toJson(change.subject.label)}, {"line", lineJson(change.subject.pos)},
             {"bytes", toJson(change.bytes)},         {"text", toJson(change.text.plain())}};
       })}};
}

void addStepFigures(QJsonObject &document, const std::vector<StepFigures> &figures,
                    const Run &run) {
  document["acrossSteps"] = arrayOf(figures, [&](const StepFigures &step) {
    return QJsonObject{{"index", step.step.toInt()},
                       {"pass", toJson(run.steps[step.step].pass)},
                       {"peakBytes", toJson(step.peak)},
                       {"copiedBytes", toJson(step.copiedBytes)}};
  });
}

std::string lifetimesCsv(const FunctionPlan &plan, const Pool &pool) {
  std::string text = "id,lower,upper,size\n";
  const std::size_t start = plan.facts().span.first.index();
  std::set<std::string> used;
  for (const BufferId id : pool.buffers) {
    const Buffer &buffer = plan[id];
    if (!plan.offset(id) || plan.size(id) == 0)
      continue;
    // An SSA name starts with % and has no comma or quote, so no reader takes it for more than
    // text.
    std::string name = buffer.callee.empty() ? buffer.at.label : "call";
    if (!used.insert(name).second)
      name += ":" + std::to_string(id.index());
    text += name + "," + std::to_string(buffer.needed.first.index() - start) + "," +
            std::to_string(buffer.needed.last.index() + 1 - start) + "," +
            std::to_string(plan.size(id).value_or(0)) + "\n";
  }
  return text;
}

} // namespace bufscope
