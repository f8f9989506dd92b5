#include "core/execute/Execution.h"

#include "core/execute/FaultSentences.h"
#include "core/execute/Iree.h"
#include "core/execute/IreeInput.h"
#include "core/explain/Words.h"

#include <set>

namespace bufscope {
namespace {

using Path = DeviceKind::Path;

Result<Done> runOnCuda(Execution &execution, const Caller &caller, Job job,
                       const Reference *reference) {
  job.task = Job::Task::CompileForCuda;
  Outcome compiled = caller.perform(job);
  if (compiled.status != Status::Ok) {
    execution.outcome = std::move(compiled);
    return Done{};
  }
  Bundle bundle{std::move(compiled.code), compiled.program, job.call};
  const bool onlyPlans = execution.request.onlyCompiles;
  if (onlyPlans) {
    BUFSCOPE_TRY(inputs, Mapping::of(job.call.inputFile));
    Bundle carried = bundle;
    carried.inputBytes = inputs.bytes();
    carried.call.inputFile = carried.call.valueFile = "";
    if (reference) {
      BUFSCOPE_TRY(values, reference->valueBytes());
      carried.valueBytes = std::move(values);
      std::vector<Array> &expected = carried.expected.emplace(reference->outcome().results);
      // The runner gives out-parameters last.
      if (job.call.inputs.size() > job.call.firstOutParameter)
        std::ranges::stable_partition(
            expected, [](const Array &result) { return result.type.shape.empty(); });
    }
    execution.bundle = pack(carried);
    bundle.call.values = Call::Values::Ignore;
  }
  Outcome &outcome = execution.outcome = caller.launch(bundle, onlyPlans);
  outcome.lowering = std::move(compiled.lowering);
  outcome.kernels = std::move(compiled.kernels);
  outcome.program.isWatched = compiled.program.isWatched;
  if (onlyPlans) {
    outcome.results.clear();
    outcome.changed.clear();
    outcome.printed.clear();
  }
  return Done{};
}

Result<Done> runOnDevice(Execution &execution, const Caller &caller, const Job &job,
                         const Reference *reference) {
  const ExecutionRequest &request = execution.request;
  if (request.device->path == Path::Iree) {
    Job prepared = job;
    prepared.task = Job::Task::PrepareForIree;
    if (!onlyIreeReads(*execution.listing)) {
      execution.outcome = caller.perform(prepared);
      if (execution.outcome.status != Status::Ok)
        return Done{};
      prepared.ir = std::move(execution.outcome.code);
      prepared.bytecodePath.clear();
    }
    BUFSCOPE_TRY(ran, runWithIree(*request.device, request.chip, prepared, request.limits));
    execution.outcome = std::move(ran.outcome);
    execution.peakBytes = ran.isMeasured ? Bytes(execution.outcome.trace.peakBytes) : Bytes();
    execution.plannedBytes = ran.plannedBytes;
    return Done{};
  }
  if (request.device->path == Path::Cuda) {
    BUFSCOPE_TRY(ran, runOnCuda(execution, caller, job, reference));
  } else {
    execution.outcome = caller.perform(job);
  }
  if (request.tracing != Tracing::Off && execution.outcome.error.empty() &&
      !execution.outcome.planEndsEarly)
    execution.peakBytes = execution.outcome.trace.peakBytes;
  return Done{};
}

std::string checkSummary(const Outcome &got, const Outcome &expected, Tolerance tolerance) {
  std::set<std::string> limits;
  auto note = [&](Element element) {
    const ElementInfo &info = infoOf(element);
    limits.insert(
        info.isInteger()
            ? "integers exactly"
            : std::string(info.name) + " within " +
                  QString::number(tolerance.relative.value_or(info.tolerance)).toStdString());
  };
  for (const Array &result : expected.results)
    note(result.type.element);
  for (const auto &[key, value] : expected.recorded)
    note(value.type.element);
  if (!expected.printed.empty()) {
    note(Element::I64);
    note(Element::F32);
  }
  std::string text = "Compared " + counted(std::ssize(expected.results), "result", "results") +
                     (expected.printed.empty() ? "" : ", the printed output") + " and " +
                     counted(got.comparedValues, "intermediate value", "intermediate values") +
                     " with the reference";
  const char *separator = ": ";
  for (const std::string &limit : limits)
    text += std::exchange(separator, ", ") + limit;
  return text + ".";
}

/// Outputs that many wrong programs would give too.
void noteWeakOutputs(Execution &execution, const Outcome &expected) {
  auto note = [&](const std::string &text) {
    execution.findings.push_back({"weak-check", Severity::Note, say(text)});
  };
  for (std::size_t i = 0; i < expected.results.size(); ++i) {
    const Array &result = expected.results[i];
    const Statistics statistics = statisticsOf(result);
    const std::string which = "Result " + std::to_string(i);
    if (statistics.isUniform())
      note(which + " is " + elementText(result.type.element, result.data.data(), 0) +
           " everywhere, so its agreement proves little.");
    else if (statistics.nans + statistics.infinities > 0)
      note(which + " has " + numberText(statistics.nans) + " NaN and " +
           numberText(statistics.infinities) + " infinite values, whose agreement proves little.");
  }
  if (expected.results.empty() && expected.changed.empty() && expected.printed.empty())
    note("The function returns, changes and prints nothing, so the check proves little.");
}

bool hasTensors(const Listing &listing) {
  return std::ranges::any_of(
      listing.values, [](const ValueInfo &value) { return value.type.starts_with("tensor<"); });
}

void check(Execution &execution, const Caller &caller, Reference &reference,
           const Progress &progress) {
  const Outcome &expected = reference.outcome();
  CheckResult &result = execution.check.emplace();
  const auto input = caller.facts.get(ListingQuery{.state = StateId(0)});
  // The ops that promise `restrict` are gone after bufferization, so only the reference sees them.
  for (const Fault &fault : expected.faults)
    if (input && (fault.kind == Fault::Kind::RestrictOverlap || !expected.hasReturned) &&
        std::ranges::count(execution.findings, faultId(fault.kind), &RunFinding::kind) == 0)
      execution.findings.push_back(describe(fault, **input, caller.argumentNames()));
  if (!expected.hasReturned || !execution.outcome.error.empty()) {
    result.summary = expected.hasReturned
                         ? "Nothing was compared, since the program did not run."
                         : "Nothing was compared, since the reference did not return" +
                               (expected.error.empty() ? "." : ": " + expected.error);
    return;
  }
  result.summary = checkSummary(execution.outcome, expected, execution.request.tolerance);
  std::vector<Disagreement> mismatches = reference.compare(execution.outcome, *execution.listing);
  if (!mismatches.empty()) {
    progress("running the reference again");
    if (!reference.repeat()) {
      result.summary = "Nothing can be concluded, since two runs of the reference do not agree.";
      return;
    }
    result.summary +=
        reference.printsVary()
            ? " Printed words that differ between two runs of the reference were left out."
            : "";
    mismatches = reference.compare(execution.outcome, *execution.listing);
  }
  result.passed = mismatches.empty();
  if (const auto &changed = execution.outcome.wrongValue; changed && result.passed)
    execution.findings.push_back(
        {"changed-value", Severity::Note,
         say("The outputs agree, but ", execution.refer(changed->op), " ",
             changed->difference.text(), ". A pass may have given that op other work."),
         execution.refer(changed->op)});
  if (result.passed)
    return noteWeakOutputs(execution, expected);

  const bool isKnownWrong =
      execution.request.device->path == Path::Host && !hasTensors(*execution.listing);
  const Culprit culprit = reference.bisect(execution.listing->state, isKnownWrong, progress);
  Prose text;
  for (const Disagreement &mismatch : mismatches)
    text << mismatch.text << " ";
  result.firstDifference = mismatches.front().difference;
  result.culprit = culprit.step;
  execution.findings.insert(execution.findings.begin(), {"wrong-result",
                                                         Severity::Error,
                                                         text << culprit.text,
                                                         mismatches.front().at,
                                                         {},
                                                         culprit.step});
}

} // namespace

std::string_view eventId(BufferEvent::Kind kind) {
  static constexpr auto ids = std::to_array<std::string_view>({"alloc", "alloca", "copy", "free"});
  return ids[static_cast<std::size_t>(kind)];
}

Status Execution::status() const {
  const bool hasError = (check && !check->passed) ||
                        std::ranges::count(findings, Severity::Error, &RunFinding::severity) > 0;
  return outcome.status == Status::Ok && hasError ? Status::Failed : outcome.status;
}

Ref Execution::refer(OpId op) const {
  return listing->ops.contains(op) ? refTo(*listing, op) : Ref();
}

std::string Execution::valueName(const EventTotal &total) const {
  if (!listing->ops.contains(total.op))
    return {};
  const OpInfo &op = listing->ops[total.op];
  // An event that bufscope's own bufferization added has only the op that it was added for.
  if (op.label.starts_with('%') || op.operands.empty() ||
      listing->values[op.operands.front()].type.starts_with("tensor<"))
    return op.label;
  return listing
      ->values[total.kind == BufferEvent::Kind::Free ? op.operands.front() : op.operands.back()]
      .name;
}

std::string Execution::headline(const Run &run) const {
  const std::string what =
      "@" + entry.name +
      (request.step == StepId(0) ? " as in the input"
                                 : " after " + stepText(run.steps[request.step]) + ",");
  const std::string where =
      std::string(request.device->id) + (outcome.device.empty() ? "" : " (" + outcome.device + ")");
  if (!outcome.hasReturned && !outcome.planEndsEarly)
    return "The run of " + what + " on " + where + " did not finish.";
  if (request.onlyCompiles)
    return "Compiled " + what + " to " + counted(std::ssize(outcome.kernels), "kernel", "kernels") +
           ". None was run." +
           (outcome.planEndsEarly
                ? " The plan ends where the host reads what a kernel has computed."
                : "");
  return "Ran " + what + " on " + where + " in " + timeText(outcome.seconds) + ".";
}

std::string Execution::memoryText() const {
  auto exactly = [](Bytes bytes) {
    return sizeText(bytes) + (bytes >= 1024 ? " (" + numberText(*bytes) + " bytes)" : "");
  };
  if (request.device->path == Path::Iree)
    return "Measured peak: " + (peakBytes ? exactly(peakBytes) : "not reported by this driver") +
           ". Planned allocations in all: " + exactly(plannedBytes) + ".";
  if (!peakBytes)
    return "The buffers were not traced.";
  std::map<BufferEvent::Kind, EventTotal> sums;
  for (const EventTotal &total : outcome.trace.totals) {
    sums[total.kind].count += total.count;
    sums[total.kind].bytes += total.bytes;
  }
  using enum BufferEvent::Kind;
  return "Heap peak " + exactly(peakBytes) + "; " + counted(sums[Alloc].count, "alloc", "allocs") +
         ", " + counted(sums[Free].count, "free", "frees") +
         (outcome.program.isWatched ? ", " + counted(sums[Copy].count, "copy", "copies") + " (" +
                                          sizeText(sums[Copy].bytes) + ")"
                                    : ", as malloc saw them, with padding") +
         (sums[Alloca].count > 0 ? "; stack " + sizeText(outcome.trace.stackBytes) : "") + ".";
}

Result<Execution> execute(const Facts &facts, const ExecutionRequest &wanted,
                          const Progress &progress) {
  Execution execution{.request = wanted};
  ExecutionRequest &request = execution.request;
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  if (facts.run().pipeline.has(wholeIreeCompile) && onlyIreeReads(*input)) {
    if (request.device->path == Path::Host)
      request.device = *deviceNamed("iree-cpu");
    if (request.checks || request.device->path != Path::Iree)
      return Error{"only IREE can read this input, so it runs only on IREE's devices, and has no "
                   "reference to be checked against"};
  }
  const Path path = request.device->path;
  if (!request.step)
    request.step = path == Path::Iree ? StepId(0) : lastRunnableStep(facts.run());
  // A step that did not finish has left the IR as it was.
  if (isFault(facts.step(request.step).status))
    request.step = facts.run().stepThatMade(facts.step(request.step).after);
  if (request.onlyCompiles && path != Path::Cuda)
    return Error{"only a program for the device cuda can be compiled without running it"};
  BUFSCOPE_TRY(deviceName, request.onlyCompiles || path == Path::Host
                               ? Result(std::string())
                               : probe(*request.device, request.limits));

  progress("making the inputs");
  const StateId state = facts.step(request.step).after;
  BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = state}));
  BUFSCOPE_TRY(caller, Caller::make(facts, state, request.entry, request.inputs, request.limits));
  BUFSCOPE_TRY(job, caller.jobFor(state));
  execution.listing = listing;
  execution.entry = job.entry;
  job.tracing = request.tracing;
  job.keepsLoweredText = request.keepsLoweredText;

  std::optional<Reference> reference;
  if (request.checks) {
    progress("running the reference");
    BUFSCOPE_TRY(ran, Reference::run(caller, request.tolerance));
    reference = std::move(ran);
    reference->attach(job.call);
    if (request.onlyCompiles && !reference->outcome().hasReturned)
      return Error{"the reference did not return, so there are no results to expect; see --device "
                   "cpu --check"};
  }
  progress("compiling and running @" + job.entry.name);
  BUFSCOPE_TRY(ran, runOnDevice(execution, caller, job, reference ? &*reference : nullptr));

  Outcome &outcome = execution.outcome;
  outcome.device = deviceName.empty() ? outcome.device : deviceName;
  if (!outcome.error.empty())
    execution.findings.push_back({"not-finished", Severity::Error,
                                  say("@", job.entry.name, " did not finish: ", outcome.error),
                                  execution.refer(outcome.errorOp)});
  for (const Fault &fault : outcome.faults)
    if (fault.kind != Fault::Kind::Leak || request.tracing != Tracing::Off)
      execution.findings.push_back(describe(fault, *listing, caller.argumentNames()));
  if (path != Path::Iree && hasTensors(*listing))
    execution.findings.push_back(
        {"still-tensors", Severity::Note,
         "This step still has tensors, so bufscope bufferized them itself. Their buffers need not "
         "be those that your pipeline makes."});
  if (reference && !request.onlyCompiles)
    check(execution, caller, *reference, progress);
  std::ranges::stable_sort(execution.findings, {}, [](const RunFinding &finding) {
    return std::pair(finding.severity,
                     finding.severity == Severity::Warning ? -finding.bytes.value_or(0) : 0);
  });

  execution.resultCount = outcome.results.size();
  for (Array &result : std::exchange(outcome.results, {}))
    execution.outputs.push_back(
        {"result " + std::to_string(execution.outputs.size()), std::move(result)});
  for (auto &[position, array] : std::exchange(outcome.changed, {}))
    execution.outputs.push_back(
        {caller.argumentNames()[position] + " after the call", std::move(array)});
  return execution;
}

StepId lastRunnableStep(const Run &run) {
  return run.pipeline.has(wholeIreeCompile) ? StepId(0) : run.lastStep();
}

} // namespace bufscope
