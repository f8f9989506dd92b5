#include "core/compare/Comparison.h"
#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::string entryText(const Entry &entry) {
  return allocationText(entry.kind, entry.bytes, entry.trips);
}

Measurement countFigure(const char *name, std::int64_t before, std::int64_t after) {
  return {name, numberText(before), numberText(after), changeText(after - before)};
}

Measurement sizeFigure(const char *name, Bytes before, Bytes after) {
  auto words = [](Bytes bytes) { return bytes ? sizeText(bytes) : "unknown"; };
  return {name, words(before), words(after),
          before && after ? sizeChangeText(*after - *before) : "unknown"};
}

/// ", with x=1 only in A"; empty if the other side has all of its options too.
std::string ownOptions(const Milestone &own, const Milestone &other, const std::string &side) {
  QStringList options = QString::fromStdString(own.options).split(' ', Qt::SkipEmptyParts);
  for (const QString &shared : QString::fromStdString(other.options).split(' '))
    options.removeAll(shared);
  return options.isEmpty() ? "" : ", with " + options.join(' ').toStdString() + " only in " + side;
}

Prose describeSteps(const Divergence &at, const std::string &before, const std::string &after) {
  auto named = [](const Milestone &milestone) {
    return stepText({.id = milestone.step, .pass = milestone.pass});
  };
  auto outcome = [](const Milestone *milestone, const std::string &side) {
    return milestone && isFault(milestone->status)
               ? " In " + side + ", it " + statusText(milestone->status) + "."
               : "";
  };
  Prose text;
  if (at.after)
    text.link(named(*at.after), at.after->step);
  if (!at.before)
    text << ", which " + before + " does not run there.";
  else if (!at.after)
    text << named(*at.before) + " of " + before + ", which " + after + " does not run there.";
  else if (at.before->pass != at.after->pass)
    text << ", where " + before + " runs " + at.before->pass + ".";
  else if (at.before->options != at.after->options)
    text << ownOptions(*at.before, *at.after, before) << ownOptions(*at.after, *at.before, after)
         << ".";
  else
    text << ".";
  return text << outcome(at.before, before) << outcome(at.after, after);
}

bool isInput(const Divergence &at) { return at.after && at.after->step == StepId(0); }

} // namespace

std::string_view kindId(Delta::Kind kind) {
  constexpr std::array ids = {"appeared", "changed", "went", "same"};
  return ids.at(static_cast<std::size_t>(kind));
}

std::string Delta::text() const {
  std::string now = entryText(either());
  if (kind != Kind::Changed)
    return now;
  if (now != entryText(*before))
    return now + ", was " + entryText(*before);
  return now + ", was " + (before->cause == after->cause ? before->type : before->cause);
}

std::vector<Measurement> figuresOf(const Comparison &comparison) {
  const Totals &before = comparison.before->totals;
  const Totals &after = comparison.after->totals;
  auto known = [](std::int64_t bytes, std::int64_t unsized) { return unsized ? Bytes() : bytes; };
  std::vector<Measurement> figures = {
      countFigure("copies", before.copies, after.copies),
      sizeFigure("copied", known(before.copiedBytes, before.unsizedCopies),
                 known(after.copiedBytes, after.unsizedCopies)),
      countFigure("allocs", before.allocs, after.allocs),
      sizeFigure("allocated", known(before.allocatedBytes, before.unsizedAllocs),
                 known(after.allocatedBytes, after.unsizedAllocs)),
      sizeFigure("heap peak", comparison.before->peak, comparison.after->peak)};
  if (before.allocas + after.allocas > 0)
    figures.push_back(countFigure("allocas", before.allocas, after.allocas));
  return figures;
}

Prose describeDivergence(const Comparison &comparison, const std::string &before,
                         const std::string &after) {
  const Divergence &ir = comparison.ir;
  const Divergence &counts = comparison.counts;
  if (!ir && !counts)
    return "The IR is the same after every step, apart from names and large constants.";
  Prose text;
  const bool coincide = ir.before == counts.before && ir.after == counts.after;
  if (isInput(ir))
    text << "The inputs differ. ";
  else if (ir && !coincide)
    text << "The IR first differs after " << describeSteps(ir, before, after) << " ";
  if (!counts)
    text << "The totals of allocs and copies are the same after every step.";
  else if (isInput(counts))
    text << "They already have different allocs or copies.";
  else
    text << (coincide ? "The runs diverge at " : "Allocs and copies first diverge at ")
         << describeSteps(counts, before, after);
  if (ir.heals && (!counts || counts.heals))
    return text << " At the end, the IR is the same.";
  return text << (counts.heals ? " At the end, the totals are the same again." : "");
}

std::string changesText(const std::vector<Delta> &changes) {
  std::map<std::pair<bool, Delta::Kind>, std::int64_t> counts;
  for (const Delta &change : changes)
    ++counts[{!movesBytes(change.either().kind), change.kind}];
  std::string text;
  for (const auto &[key, count] : counts)
    text += (text.empty() ? "" : ", ") +
            (key.first ? counted(count, "alloc", "allocs") : counted(count, "copy", "copies")) +
            " " + std::string(kindId(key.second));
  return text.empty() ? "No alloc or copy appeared, changed or went" : text;
}

} // namespace bufscope
