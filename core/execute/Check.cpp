#include "core/execute/Check.h"

#include "core/explain/Words.h"

#include <QRegularExpression>

namespace bufscope {
namespace {

/// Values that come after this much are not compared.
constexpr std::int64_t mostRecordedBytes = std::int64_t{2} << 30U;

/// Without the addresses and layouts that the runner utilities print.
QStringList wordsOf(const std::string &printed) {
  return QString::fromStdString(printed)
      .remove(QRegularExpression(R"(base@ = \S+|offset = \d+|strides = \[[^\]]*\])"))
      .split(QRegularExpression(R"([\s,\[\]()]+)"), Qt::SkipEmptyParts);
}

std::optional<Difference> printedDiffers(const std::string &got, const std::string &expected,
                                         const std::string &expectedAgain, Tolerance tolerance) {
  const QStringList again = wordsOf(expectedAgain);
  const QStringList mine = wordsOf(got);
  const QStringList theirs = wordsOf(expected);
  // Six digits are printed, and the type is not.
  tolerance.relative = std::max(tolerance.relative.value_or(infoOf(Element::F32).tolerance), 1e-5);
  for (qsizetype i = 0; i < std::max(mine.size(), theirs.size()); ++i) {
    const QString is = mine.value(i, "missing");
    const QString want = theirs.value(i, "nothing");
    if (is == want || again.value(i, "nothing") != want)
      continue;
    bool isNumber = false;
    bool wantsNumber = false;
    const std::array numbers{is.toDouble(&isNumber), want.toDouble(&wantsNumber)};
    const auto *bytes = reinterpret_cast<const char *>(numbers.data());
    const bool areFloats =
        isNumber && wantsNumber && (is + want).contains(QRegularExpression("[.en]"));
    if (!areFloats || differs({Element::F64, {}}, bytes, bytes + sizeof(double), tolerance))
      return Difference{mine.size() > 1 ? "word " + std::to_string(i + 1) : "", is.toStdString(),
                        want.toStdString(), 1, 1};
  }
  return std::nullopt;
}

std::optional<Disagreement> arrayDiffers(const std::string &what, const Array &got,
                                         const Array &expected, Tolerance tolerance) {
  if (!got.type.holdsSameAs(expected.type))
    return Disagreement{
        say(what, " is ", got.type.text(), ", and should be ", expected.type.text(), ".")};
  const auto difference = differs(got.type, got.data.data(), expected.data.data(), tolerance);
  return difference
             ? std::optional(Disagreement{say(what, " ", difference->text(), "."), {}, difference})
             : std::nullopt;
}

/// Tensor semantics do not say what is left in a buffer behind a writable `to_tensor`.
std::set<int> lentArguments(const Listing &input, const std::string &entry) {
  std::set<int> lent;
  const OpId function = input.findFunction(entry);
  for (const OpInfo &op : input.ops) {
    if (!function || op.name != "bufferization.to_tensor" ||
        input.lines[op.firstLine].find(" writable") == std::string_view::npos)
      continue;
    const AliasSetId views = input.values[op.operands.front()].views;
    auto isLent = [&](ValueId argument) { return input.values[argument].views == views; };
    // Which buffer another function is given is not known here.
    const bool mayBeAny = op.function && op.function != function &&
                          std::ranges::any_of(input.ops[op.function].arguments, isLent);
    const std::vector<ValueId> &arguments = input.ops[function].arguments;
    for (int index = 0; index < std::ssize(arguments); ++index)
      if (mayBeAny || isLent(arguments[index]))
        lent.insert(index);
  }
  return lent;
}

bool isInside(const Run &run, StepId step, StepId outer) {
  while (step && run.steps[step].parent != outer)
    step = run.steps[step].parent;
  return static_cast<bool>(step);
}

Prose stepProse(const Run &run, StepId step) {
  Prose prose = Prose().link(stepText(run.steps[step]), step);
  if (const StepId parent = run.steps[step].parent)
    prose << ", which runs inside " << Prose().link(run.steps[parent].pass, parent);
  return prose;
}

} // namespace

Result<Reference> Reference::run(const Caller &caller, Tolerance tolerance) {
  Reference reference(caller, tolerance);
  BUFSCOPE_TRY(values, MemoryFile::ofSize(mostRecordedBytes));
  BUFSCOPE_TRY(job, caller.jobFor(StateId(0)));
  BUFSCOPE_TRY(input, caller.facts.get(ListingQuery{.state = StateId(0)}));
  BUFSCOPE_TRY(inputs, Mapping::of(job.call.inputFile));
  reference.values = values;
  reference.inputs = inputs;
  reference.lent = lentArguments(*input, caller.source().name);
  job.finish = Finish::Reference;
  job.call.values = Call::Values::Record;
  job.call.valueFile = values.path();
  reference.expected = caller.perform(job);
  reference.printedAgain = reference.expected.printed;
  return reference;
}

bool Reference::repeat() {
  Result<Job> job = caller->jobFor(StateId(0));
  if (!job)
    return false;
  job->finish = Finish::Reference;
  attach(job->call);
  const Outcome again = caller->perform(*job);
  if (!again.hasReturned)
    return false;
  printedAgain = again.printed;
  return !again.wrongValue && !compareOutputs(again);
}

bool Reference::printsVary() const { return wordsOf(printedAgain) != wordsOf(expected.printed); }

bool Reference::isTelling() const {
  return !expected.changed.empty() || !expected.printed.empty() ||
         std::ranges::any_of(expected.results, [](const Array &result) {
           const Statistics statistics = statisticsOf(result);
           return !statistics.isUniform() && statistics.nans == 0;
         });
}

void Reference::attach(Call &call) const {
  call.values = Call::Values::Compare;
  call.valueFile = values.path();
  call.recorded = expected.recorded;
  call.tolerance = tolerance;
}

Result<std::string> Reference::valueBytes() const {
  BUFSCOPE_TRY(file, Mapping::of(values.path()));
  std::int64_t used = 0;
  for (const auto &[key, value] : expected.recorded)
    used = std::max(used, value.offset + value.type.bytes());
  return std::string(file.bytes().substr(0, used));
}

bool Reference::isLeftInArgument(const Array &wanted, const Outcome &got) const {
  for (int index = 0; index < std::ssize(caller->inputs()); ++index) {
    const Stored &input = caller->inputs()[index];
    const char *data = got.changed.contains(index) ? got.changed.at(index).data.data()
                                                   : inputs.data.get() + input.offset;
    if (input.type.holdsSameAs(wanted.type) &&
        !differs(input.type, data, wanted.data.data(), tolerance))
      return true;
  }
  return false;
}

std::optional<Disagreement> Reference::compareOutputs(const Outcome &got) const {
  // A private function loses the results that are its arguments' own buffers.
  std::size_t dropped =
      expected.results.size() - std::min(expected.results.size(), got.results.size());
  auto next = got.results.begin();
  for (std::size_t i = 0; i < expected.results.size(); ++i) {
    const Array &want = expected.results[i];
    const std::string what = "Result " + std::to_string(i);
    const auto mismatch =
        next == got.results.end()
            ? Disagreement{say(what, " is neither returned nor left in an argument.")}
            : arrayDiffers(what, *next, want, tolerance);
    if (!mismatch)
      ++next;
    else if (dropped > 0 && isLeftInArgument(want, got))
      --dropped;
    else
      return mismatch;
  }
  // Only the caller of a function that was written with memrefs can count on what they hold.
  const std::vector<Parameter> &arguments = caller->source().arguments;
  for (int i = 0; i < std::ssize(arguments); ++i) {
    const std::string what = "After the call, " + caller->argumentNames()[i];
    if (arguments[i].isTensor || lent.contains(i) ||
        (!got.changed.contains(i) && !expected.changed.contains(i)))
      continue;
    if (!got.changed.contains(i) || !expected.changed.contains(i))
      return Disagreement{say(what, got.changed.contains(i) ? " has changed, and should not have."
                                                            : " is unchanged, and should not be.")};
    if (auto mismatch = arrayDiffers(what, got.changed.at(i), expected.changed.at(i), tolerance))
      return mismatch;
  }
  if (const auto difference =
          printedDiffers(got.printed, expected.printed, printedAgain, tolerance))
    return Disagreement{say("The printed output ", difference->text(), "."), {}, difference};
  return std::nullopt;
}

std::vector<Disagreement> Reference::compare(const Outcome &got, const Listing &listing,
                                             Doubt doubt) const {
  if (!got.hasReturned)
    return {{"The program did not return, and the reference did."}};
  std::vector<Disagreement> found;
  std::optional<Disagreement> mismatch = compareOutputs(got);
  if (got.wrongValue && !mismatch && doubt == Doubt::Acquits && isTelling())
    return found;
  if (got.wrongValue && listing.ops.contains(got.wrongValue->op)) {
    const Ref at = refTo(listing, got.wrongValue->op);
    found.push_back(
        {say("The first wrong value is ", at, ": it ", got.wrongValue->difference.text(), "."), at,
         got.wrongValue->difference});
  }
  if (mismatch)
    found.push_back(std::move(*mismatch));
  return found;
}

Reference::Verdict Reference::judge(const Transition &transition, Finish finish,
                                    const Progress &progress) const {
  if (*caller->limits.cancelled)
    return Verdict::Unknown;
  progress("bisecting: " + stepText(caller->facts.step(transition.step)));
  Result<Job> job = caller->jobFor(transition.after);
  const auto listing = caller->facts.get(ListingQuery{.state = transition.after});
  if (!job || !listing)
    return Verdict::Unknown;
  job->finish = finish;
  attach(job->call);
  const Outcome got = caller->perform(*job);
  if (!got.error.empty())
    return Verdict::Unknown;
  return compare(got, **listing).empty() ? Verdict::Right : Verdict::Wrong;
}

Culprit Reference::bisect(StateId state, bool isKnownWrong, const Progress &progress) const {
  const Run &run = caller->facts.run();
  std::vector<Transition> suspects = run.transitions();
  std::erase_if(suspects, [&](const Transition &transition) { return transition.after > state; });
  const Verdict last = suspects.empty() ? Verdict::Right
                       : isKnownWrong   ? Verdict::Wrong
                                        : judge(suspects.back(), Finish::Reference, progress);
  if (last == Verdict::Right)
    return {{},
            "No step is to blame: with a buffer for every write, this IR gives the right results "
            "on the CPU. They go wrong in the lowering that follows it, or on the device."};
  if (last == Verdict::Unknown)
    return {{}, "The pass that broke it is unknown, since this step does not run on the CPU."};

  // All before `low` are right, and the one at `high` is wrong.
  std::size_t low = 0;
  std::size_t high = suspects.size() - 1;
  std::vector<Transition> untried = suspects;
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const Verdict verdict = judge(untried[middle], Finish::Reference, progress);
    if (verdict == Verdict::Unknown)
      untried.erase(untried.begin() + static_cast<std::ptrdiff_t>(middle));
    low = verdict == Verdict::Right ? middle + 1 : low;
    high = verdict == Verdict::Right ? high : verdict == Verdict::Wrong ? middle : high - 1;
  }
  const Transition &wrong = untried[high];
  const StateId lastRight = high == 0 ? StateId(0) : untried[high - 1].after;
  if (wrong.before != lastRight)
    return {{},
            say("The pass that broke it is unknown: the results are wrong after ",
                stepProse(run, wrong.step), ", and the steps just before it could not be run.")};

  // A pass that runs other passes between its analysis and its rewrite can have its decisions
  // spoilt by one of them. Tensor semantics hide that, so those states are finished as decided.
  auto nested = std::ranges::find(suspects, wrong.after, &Transition::after);
  const Transition *spoilt = nullptr;
  while (nested != suspects.begin()) {
    --nested;
    if (nested->step != wrong.step && !isInside(run, nested->step, wrong.step))
      break;
    const Verdict verdict = judge(*nested, Finish::InPlace, progress);
    const bool wasBeforeNested =
        verdict == Verdict::Wrong && nested->before == run.steps[wrong.step].before &&
        judge({wrong.step, {}, nested->before}, Finish::InPlace, progress) == Verdict::Right;
    if (verdict == Verdict::Wrong)
      spoilt = &*nested;
    if (spoilt && spoilt->step != wrong.step && (verdict == Verdict::Right || wasBeforeNested))
      return {spoilt->step, say("The pass that broke it is ", stepProse(run, spoilt->step),
                                ". The in-place decisions made before it are right for the IR "
                                "before it, and wrong for the IR after it.")};
    if (verdict != Verdict::Wrong)
      break;
  }
  return {wrong.step,
          say("The pass that broke it is ", stepProse(run, wrong.step),
              ": the IR before it gives the right results, and the IR after it does not.")};
}

} // namespace bufscope
