#include "core/explain/ConversionSentences.h"

#include "core/explain/ConflictSentences.h"
#include "core/explain/Words.h"

#include <array>

namespace bufscope {
namespace {

using Motion = Conversion::Motion;

std::vector<Ref> byOpName(std::vector<Ref> ops) {
  for (Ref &op : ops) {
    op.label = op.opName;
    op.pos = {};
  }
  return ops;
}

Prose describeMotion(const Conversion::Entry &entry, const Run &run) {
  switch (entry.motion) {
  case Motion::None:
    return entry.outputs.empty() ? " No bytes move." : "";
  case Motion::Removed:
    return entry.removedBy && !run.steps[entry.removedBy].isMilestone
               ? say(" No bytes move, since that copy is gone after ",
                     passLink(entry.removedBy, run), ".")
               : " No bytes move, since a later pass takes that copy away.";
  case Motion::Merged:
    return say(" Its bytes move once, in the copy for ", entry.partner, ".");
  case Motion::Fills:
    return " It fills memory, and copies nothing.";
  case Motion::Unknown:
    return " Whether bytes move is unknown: a later copy has its location, but cannot be traced to "
           "it.";
  case Motion::Copies:
    break;
  }
  Prose text = " Bytes move: ";
  for (const Allocation &copy : entry.copies)
    text << (&copy == entry.copies.data() ? "" : ", and ") << sizeText(copy.bytes) << " in "
         << byOpName({copy.at});
  return text << ".";
}

Prose describeExecutable(const Conversion::Entry &entry) {
  Prose text =
      say(entry.from, entry.linked.empty() ? " is never dispatched."
                                           : say(" is dispatched for ", entry.linked, "."));
  for (const Conversion::Binding &binding : entry.bindings) {
    text << " " << binding.argument << " is a binding now, and its tensor is the subspan "
         << binding.subspan << ".";
    for (const Conversion::Dimension &dimension : binding.dimensions)
      text << " Its dynamic size " << dimension.size
           << (dimension.captured.empty() ? " is computed inside."
                                          : say(" is captured from ", dimension.captured, "."));
  }
  return text;
}

} // namespace

std::string_view motionId(Motion motion) {
  constexpr std::array ids = {"none", "removed", "copies", "merged", "fills", "unknown"};
  return ids.at(static_cast<std::size_t>(motion));
}

std::string motionText(const Conversion::Entry &entry) {
  if (entry.isExecutable)
    return counted(std::ssize(entry.bindings), "binding", "bindings");
  if (entry.motion == Motion::Copies) {
    std::string text = "copies";
    for (const Allocation &copy : entry.copies)
      text += (&copy == entry.copies.data() ? " " : ", ") + sizeText(copy.bytes);
    return text;
  }
  constexpr std::array words = {"no copy", "copy removed", "", "shares a copy", "fills", "unknown"};
  return words.at(static_cast<std::size_t>(entry.motion));
}

Prose describe(const Conversion::Entry &entry, const Run &run) {
  if (entry.isExecutable)
    return describeExecutable(entry);
  Prose text =
      say(withOpName(entry.from), entry.made.empty() ? " became no op of its own."
                                                     : say(" became ", byOpName(entry.made), "."));
  if (!entry.linked.empty())
    text << " It runs " << entry.linked << ".";
  for (const Conversion::Output &output : entry.outputs)
    text << " " << output.value << " (" << sizeText(output.bytes) << ")"
         << (output.tiedTo ? say(" is tied to ", output.tiedTo, ", and is written in its place.")
                           : " is tied to no operand.");
  return text << describeMotion(entry, run);
}

} // namespace bufscope
