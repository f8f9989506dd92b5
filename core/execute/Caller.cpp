#include "core/execute/Caller.h"

#include "core/execute/IreeInput.h"

#include <QUuid>

namespace bufscope {
namespace {

Result<Outcome> exchange(const QString &program, QStringList arguments, const std::string &message,
                         const Limits &limits) {
  BUFSCOPE_TRY(request, MemoryFile::holding(message));
  BUFSCOPE_TRY(reply, MemoryFile::holding());
  arguments << QString::fromStdString(request.path()) << QString::fromStdString(reply.path());
  ChildEnd end = runChild(helperPath(program), arguments, limits);
  BUFSCOPE_TRY(answer, Mapping::of(reply.path()));
  std::optional<Outcome> outcome = unpack<Outcome>(answer.bytes());
  if (!outcome)
    outcome = {.status = end.status == Status::Ok ? Status::Failed : end.status,
               .error = end.status == Status::Ok
                            ? "the program ended the process before it returned"
                            : end.cause};
  outcome->printed = std::move(end.out);
  return std::move(*outcome);
}

Outcome orFailure(Result<Outcome> outcome) {
  return outcome ? std::move(*outcome)
                 : Outcome{.status = Status::Failed, .error = outcome.error().message};
}

/// Another compiler's bytecode cannot be read here, and IREE is given text.
Result<Done> attachIr(const Facts &facts, StateId state, Job &job) {
  if (facts.run().tool || facts.run().isFromDumps()) {
    BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = state, .withWeights = true}));
    job.ir = listing->lines.text();
    return Done{};
  }
  BUFSCOPE_TRY(file, MemoryFile::holding());
  job.bytecode = file;
  job.bytecodePath = file.path();
  BUFSCOPE_TRY(written, facts.get(BytecodeQuery{state, job.entry.name, file.path(),
                                                QUuid::createUuid().toString().toStdString()}));
  return Done{};
}

/// Whether `buffer` can be the out-parameter that a pass made of `result`.
bool standsFor(const ArrayType &buffer, const Parameter &result) {
  auto agree = [](std::int64_t left, std::int64_t right) {
    return left == right || left == dynamic || right == dynamic;
  };
  return result.kind != Parameter::Kind::Scalar && buffer.element == result.type.element &&
         std::ranges::equal(buffer.shape, result.type.shape, agree);
}

Result<std::string> chooseEntry(const std::vector<Signature> &functions) {
  if (std::ranges::count(functions, "main", &Signature::name) > 0)
    return std::string("main");
  if (functions.empty())
    return Error{"there is no function with a body to run"};
  auto rank = [](const Signature &function) {
    return std::pair(function.isPublic, !function.isCalled);
  };
  const Signature &best = *std::ranges::max_element(functions, {}, rank);
  if (std::ranges::count(functions, rank(best), rank) == 1)
    return best.name;
  std::string list;
  for (const Signature &function : functions)
    list += (list.empty() ? "@" : ", @") + function.name;
  return Error{"choose the function to run (--entry) from " + list};
}

} // namespace

Result<Shared<std::vector<Signature>>> Caller::functionsIn(StateId state) const {
  BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = state}));
  std::unique_lock lock(described->mutex);
  if (const auto known = described->functions.find(listing); known != described->functions.end())
    return known->second;
  lock.unlock();
  Outcome outcome =
      perform({.ir = facts.run().tool && onlyIreeReads(*listing) ? signaturesOf(*listing)
                                                                 : listing->lines.text()});
  if (outcome.status != Status::Ok)
    return Error{"the functions of this step cannot be read: " + outcome.error};
  lock.lock();
  return described->functions[listing] =
             std::make_shared<const std::vector<Signature>>(std::move(outcome.functions));
}

Result<Signature> Caller::signatureIn(StateId state) const {
  BUFSCOPE_TRY(functions, functionsIn(state));
  const auto found = std::ranges::find(*functions, original.name, &Signature::name);
  if (found == functions->end())
    return Error{"there is no function @" + original.name + " with a body at this step"};
  if (found->isLowered)
    for (const StateId earlier : {facts.step(facts.run().findingsStep()).after, StateId(0)})
      if (earlier < state)
        return signatureIn(earlier);
  if (!found->obstacle.empty())
    return Error{"@" + original.name + " cannot be called: " + found->obstacle};
  return *found;
}

Result<Caller> Caller::make(const Facts &facts, StateId state, const std::string &entry,
                            const InputRequest &inputs, const Limits &limits,
                            std::shared_ptr<Described> described) {
  Caller caller(facts, limits);
  caller.described = std::move(described);
  BUFSCOPE_TRY(written, caller.functionsIn(StateId(0)));
  BUFSCOPE_TRY(name, entry.empty() ? chooseEntry(*written)
                                   : Result(entry.substr(entry.starts_with('@') ? 1 : 0)));
  caller.original.name = name;
  BUFSCOPE_TRY(now, caller.signatureIn(state));
  const Result<Signature> atFirst = caller.signatureIn(StateId(0));
  caller.original = atFirst ? *atFirst : now;
  const bool hasOutParameters = now.arguments.size() > caller.original.arguments.size() &&
                                now.results.size() < caller.original.results.size();
  caller.firstOutParameter = (hasOutParameters ? caller.original : now).arguments.size();

  BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = atFirst ? StateId(0) : state}));
  if (const OpId function = listing->findFunction(name))
    for (const ValueId argument : listing->ops[function].arguments)
      caller.names.push_back(listing->values[argument].name);
  caller.names.resize(now.arguments.size(), "an out-parameter");
  BUFSCOPE_TRY(sized, caller.sizeOutParameters(now, inputs));
  BUFSCOPE_TRY(made,
               makeInputs(now, caller.names, caller.firstOutParameter, inputs, limits.memoryBytes));
  caller.made = std::move(made);
  return caller;
}

Result<Done> Caller::sizeOutParameters(Signature &signature, const InputRequest &inputs) const {
  const auto outs = std::span(signature.arguments).subspan(firstOutParameter);
  auto isOpen = [](const Parameter &out) {
    return std::ranges::count(out.type.shape, dynamic) > 0;
  };
  if (std::ranges::none_of(outs, isOpen))
    return Done{};
  BUFSCOPE_TRY(first, make(facts, StateId(0), original.name, inputs, limits, described));
  BUFSCOPE_TRY(job, first.jobFor(StateId(0)));
  job.finish = Finish::Reference;
  job.tracing = Tracing::Off;
  const Outcome outcome = first.perform(job);
  std::size_t next = 0;
  for (std::size_t index = 0; index < outcome.results.size() && next < outs.size(); ++index)
    if (standsFor(outs[next].type, original.results[index]))
      outs[next++].type.shape = outcome.results[index].type.shape;
  if (std::ranges::any_of(outs, isOpen))
    return Error{"the sizes of the out-parameters of @" + original.name +
                 " are unknown, since it does not run to its end as it is in the input"};
  return Done{};
}

Outcome Caller::inSourceOrder(Outcome outcome, const Call &call) const {
  const std::size_t outCount = call.inputs.size() - std::min(call.inputs.size(), firstOutParameter);
  if (outCount == 0 || outcome.results.size() <= outCount)
    return outcome;
  auto place = outcome.results.begin();
  auto out = outcome.results.end() - static_cast<std::ptrdiff_t>(outCount);
  for (const Parameter &result : original.results) {
    if (out != outcome.results.end() && standsFor(out->type, result)) {
      std::rotate(place++, out, out + 1);
      ++out;
    } else if (result.kind == Parameter::Kind::Scalar && place != out) {
      ++place;
    }
  }
  return outcome;
}

Result<Job> Caller::jobFor(StateId state) const {
  BUFSCOPE_TRY(signature, signatureIn(state));
  BUFSCOPE_TRY(listing, facts.get(ListingQuery{.state = state}));
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  const std::size_t count = signature.arguments.size();
  if (count != made.arrays.size() && count != firstOutParameter)
    return Error{"a pass has changed the arguments of @" + original.name};
  Job job{.task = Job::Task::RunOnCpu,
          .entry = signature,
          .call = {.inputFile = made.file.path(),
                   .inputs = made.arrays,
                   .firstOutParameter = firstOutParameter,
                   .heapLimit = limits.memoryBytes}};
  job.call.inputs.resize(count);
  BUFSCOPE_TRY(attached, attachIr(facts, state, job));
  std::vector<OpId> bySerial;
  for (const OpId id : input->ops.ids())
    if (const OpKey source = input->ops[id].source) {
      bySerial.resize(std::max<std::size_t>(bySerial.size(), source.serial + 1));
      bySerial[source.serial] = id;
    }
  for (const OpInfo &op : listing->ops)
    job.origins.add(op.source && op.source.serial < bySerial.size() ? bySerial[op.source.serial]
                                                                    : OpId());
  return job;
}

Outcome Caller::perform(const Job &job) const {
  return inSourceOrder(orFailure(exchange("bufscope-executor", {}, pack(job), limits)), job.call);
}

Outcome Caller::launch(const Bundle &bundle, bool onlyPlans) const {
  return inSourceOrder(
      orFailure(exchange("bufscope-gpu-runner", onlyPlans ? QStringList("--plan") : QStringList(),
                         pack(bundle), limits)),
      bundle.call);
}

} // namespace bufscope
