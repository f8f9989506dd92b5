#include "core/fixes/Proofs.h"

#include "core/execute/Execution.h"
#include "core/explain/Words.h"
#include "core/session/Deadline.h"

#include <QtConcurrentMap>

namespace bufscope {
namespace {

/// Public functions, and those that no other calls.
std::vector<std::string> entriesOf(const Listing &input) {
  std::vector<std::string> names;
  for (const OpId id : input.ops.ids())
    if (const OpInfo &op = input.ops[id];
        op.function == id && op.end != OpId(id.index() + 1) && !(op.isPrivate && op.isCalled))
      names.push_back(input.functionName(id));
  return names;
}

/// Random integers are 0 or 1, with which loops hardly run. So scalars get several values in turn,
/// of which the last is for where the others are out of bounds.
std::vector<InputRequest> inputsFor(const Signature &entry) {
  std::vector<InputRequest> requests = {{.seed = 0}, {.seed = 1}, {.seed = 2}};
  int integers = 0;
  for (const Parameter &parameter : entry.arguments) {
    QStringList texts = {"random", "random", "random"};
    if (parameter.kind == Parameter::Kind::Scalar && infoOf(parameter.type.element).isInteger()) {
      const QString larger = QString::number(2 + (integers++ % 3));
      texts = parameter.type.element == Element::I1 ? QStringList{"0", "1", "1"}
                                                    : QStringList{"1", larger, "0"};
    }
    for (InputRequest &request : requests)
      request.texts << texts.takeFirst();
  }
  requests.resize(integers > 0 ? requests.size() : 1);
  return requests;
}

/// For each op of `edited`, the op of `original` that has its name, if only one has.
Table<OpId, OpId> matchOps(const Listing &edited, const Listing &original) {
  auto byName = [](const Listing &listing) {
    std::map<std::array<std::string, 3>, OpId> ops;
    for (const OpId id : listing.ops.ids()) {
      const OpInfo &op = listing.ops[id];
      const auto [entry, isNew] = ops.try_emplace(
          {listing.functionName(id), op.name, op.label.starts_with('%') ? op.label : ""}, id);
      entry->second = isNew ? id : OpId();
    }
    return ops;
  };
  auto theirs = byName(original);
  Table<OpId, OpId> matches;
  matches.resize(edited.ops.size());
  for (const auto &[name, id] : byName(edited))
    if (id)
      matches[id] = theirs[name];
  return matches;
}

/// One function of the original, run on one set of inputs.
struct Yardstick {
  const Caller &caller;
  const Reference &reference;
  const InputRequest &inputs;

  Result<Outcome> runInIree(const Facts &facts) const {
    BUFSCOPE_TRY(device, deviceNamed("iree-cpu"));
    BUFSCOPE_TRY(execution, execute(facts,
                                    {.entry = caller.source().name,
                                     .device = device,
                                     .inputs = inputs,
                                     .limits = caller.limits},
                                    [](const std::string &) {}));
    for (NamedArray &result : std::span(execution.outputs).first(execution.resultCount))
      execution.outcome.results.push_back(std::move(result.array));
    return std::move(execution.outcome);
  }

  /// `matches` has the op of the original for each op of the input of `facts`.
  Result<Outcome> run(const Facts &facts, const Table<OpId, OpId> &matches) const {
    const StepId step = lastRunnableStep(facts.run());
    if (facts.run().tool && step == StepId(0) && facts.run().lastStep() != step)
      return runInIree(facts);
    // A copy shares the inputs, which can be gigabytes. Out-parameters need new ones.
    const StateId state = facts.step(step).after;
    Caller own = caller;
    own.facts = facts;
    Result<Job> job = own.jobFor(state);
    if (!job) {
      BUFSCOPE_TRY(other, Caller::make(facts, state, caller.source().name, inputs, caller.limits,
                                       caller.described));
      own = std::move(other);
      job = own.jobFor(state);
    }
    if (!job)
      return job.error();
    for (OpId &origin : job->origins)
      origin = matches.contains(origin) ? matches[origin] : OpId();
    reference.attach(job->call);
    return own.perform(*job);
  }
};

/// What is known of one candidate so far.
struct Record {
  const Facts *facts;
  Table<OpId, OpId> matches;
  /// A fix is refuted by any doubt, and the pipeline as it is is not blamed on one.
  Doubt doubt;
  std::optional<Result<Outcome>> latest;
  std::string difference;
  std::set<std::string> executed;
  /// Why a function could not be.
  std::map<std::string, std::string> obstacles;
  std::int64_t calls = 0;
  std::int64_t values = 0;
  bool isTelling = false;

  std::string differenceFrom(const Reference &reference) const {
    const Outcome &got = **latest;
    if (const auto fault = std::ranges::find_if(got.faults, isError); fault != got.faults.end())
      return "It runs into the fault " + std::string(faultId(fault->kind)) + ".";
    const auto listing =
        facts->get(ListingQuery{.state = facts->step(lastRunnableStep(facts->run())).after});
    const std::vector<Disagreement> found =
        listing ? reference.compare(got, **listing, doubt)
                : std::vector{Disagreement{say(listing.error().message)}};
    return found.empty() ? "" : found.front().text.plain();
  }
};

/// An error if the original cannot serve as a reference on these inputs.
Result<Done> compareOn(const Caller &caller, const InputRequest &inputs,
                       std::vector<Record> &records) {
  const std::string &name = caller.source().name;
  BUFSCOPE_TRY(reference, Reference::run(caller, {}));
  const Outcome &expected = reference.outcome();
  if (!expected.error.empty())
    return Error{expected.error};
  if (!expected.hasReturned || std::ranges::any_of(expected.faults, isError))
    return Error{"the original itself runs into a fault on the inputs that were tried"};
  QThreadPool cores;
  QtConcurrent::blockingMap(&cores, records, [&](Record &record) {
    if (record.difference.empty())
      record.latest = Yardstick{caller, reference, inputs}.run(*record.facts, record.matches);
  });
  bool hasRepeated = false;
  for (Record &record : records) {
    if (!record.difference.empty())
      continue;
    const Result<Outcome> &got = *record.latest;
    if (!got || (!got->error.empty() && got->status != Status::Crashed)) {
      record.obstacles[name] = got ? got->error : got.error().message;
      continue;
    }
    if (!record.differenceFrom(reference).empty() && !std::exchange(hasRepeated, true) &&
        !reference.repeat())
      return Error{"two runs of the original do not agree"};
    if (const std::string difference = record.differenceFrom(reference); !difference.empty())
      record.difference = "In @" + name + ": " + difference;
    record.executed.insert(name);
    ++record.calls;
    record.values += got->comparedValues;
    record.isTelling = record.isTelling || got->comparedValues > 0 || reference.isTelling();
  }
  return Done{};
}

Result<Done> compareFunction(const Facts &original, const std::string &name, const Limits &limits,
                             const std::shared_ptr<Described> &described,
                             std::vector<Record> &records) {
  std::vector<InputRequest> requests;
  {
    // Its inputs may be gigabytes, and go before others are made.
    BUFSCOPE_TRY(plain, Caller::make(original, StateId(0), name, {}, limits, described));
    requests = inputsFor(plain.source());
    if (requests.size() == 1)
      return compareOn(plain, {}, records);
  }
  std::optional<Error> problem;
  bool hasRun = false;
  for (const InputRequest &inputs : requests) {
    if (hasRun && &inputs == &requests.back())
      break;
    BUFSCOPE_TRY(caller, Caller::make(original, StateId(0), name, inputs, limits, described));
    const Result<Done> compared = compareOn(caller, inputs, records);
    hasRun |= static_cast<bool>(compared);
    problem = compared ? problem : compared.error();
  }
  return hasRun ? Result(Done{}) : *problem;
}

Proof conclude(const Record &record) {
  if (!record.difference.empty())
    return {Proof::Outcome::Differs, record.difference};
  const auto count = std::ssize(record.executed);
  const std::string functions =
      count == 1 ? "@" + *record.executed.begin() : counted(count, "function", "functions");
  if (!record.obstacles.empty()) {
    const auto &[name, why] = *record.obstacles.begin();
    const auto others = std::ssize(record.obstacles) - 1;
    return {Proof::Outcome::NotExecuted,
            "@" + name + (others > 0 ? " and " + numberText(others) + " more" : "") +
                " could not be run: " + why.substr(0, why.find('\n')) + "." +
                (count > 0 ? " The results of " + functions + " are equal." : "")};
  }
  if (count == 0)
    return {Proof::Outcome::NotExecuted, "there is no function with a body to run."};
  return {Proof::Outcome::Equal,
          "in " + counted(record.calls, "call", "calls") + " of " + functions + ", the results" +
              (record.values > 0
                   ? " and " + counted(record.values, "intermediate value", "intermediate values")
                   : "") +
              " equal the original's." +
              (record.isTelling ? "" : " They are uniform, NaN or absent, which proves little.")};
}

} // namespace

std::vector<Proof> prove(const Facts &original, const std::vector<Facts> &candidates,
                         const std::string &function, const Limits &limits, double seconds,
                         const Progress &progress) {
  std::vector<Record> records;
  records.reserve(candidates.size());
  const auto input = original.get(ListingQuery{.state = StateId(0)});
  for (const Facts &facts : candidates) {
    const auto edited = facts.get(ListingQuery{.state = StateId(0)});
    records.push_back({&facts, input && edited ? matchOps(**edited, **input) : Table<OpId, OpId>(),
                       &facts.run() == &original.run() ? Doubt::Acquits : Doubt::Convicts});
  }
  const QDeadlineTimer deadline = deadlineIn(seconds);
  const auto described = std::make_shared<Described>();
  bool isFirst = true;
  std::vector<std::string> entries = input ? entriesOf(**input) : std::vector<std::string>();
  for (const std::string &name : function.empty() ? entries : std::vector{function}) {
    if (std::ranges::none_of(records, [](const Record &r) { return r.difference.empty(); }))
      break;
    progress("executing @" + name);
    const Result<Done> compared =
        (!std::exchange(isFirst, false) && deadline.hasExpired()) || *limits.cancelled
            ? Error{"the budget of " + timeText(seconds) + " was used up"}
            : compareFunction(original, name, limits, described, records);
    for (Record &record : records)
      if (!compared)
        record.obstacles[name] = compared.error().message;
  }
  std::vector<Proof> proofs;
  std::ranges::transform(records, std::back_inserter(proofs), conclude);
  return proofs;
}

} // namespace bufscope
