#include "core/execute/FaultSentences.h"

#include "core/explain/Words.h"

namespace bufscope {
namespace {

std::string bytesText(std::int64_t bytes) { return counted(bytes, "byte", "bytes"); }

Prose sentence(const Fault &fault, const Listing &listing,
               const std::vector<std::string> &argumentNames) {
  auto name = [&](OpId op, const char *unknown) {
    return listing.ops.contains(op) ? say(refTo(listing, op)) : say(unknown);
  };
  const Prose op = name(fault.op, "the program");
  const Prose buffer = fault.argument >= 0 ? say("the argument ", argumentNames[fault.argument])
                                           : name(fault.origin, "a buffer");
  const std::string often = fault.count > 1 ? " (" + numberText(fault.count) + " times)" : "";
  switch (fault.kind) {
  case Fault::Kind::Leak:
    return say(name(fault.op, "A buffer"), " is never freed: ", bytesText(fault.amount),
               fault.count > 1 ? " in " + numberText(fault.count) + " allocations" : "", " leak.");
  case Fault::Kind::OverwrittenInput:
    return say(op, " overwrites ", buffer, ", so the caller's data changes.");
  case Fault::Kind::DoubleFree:
    return say(op, " frees ", buffer, ", which ", name(fault.freedBy, "the program"),
               " has freed already", often, ".");
  case Fault::Kind::InvalidFree:
    return say(op, " frees ", buffer, ", which is not a live buffer that the program allocated",
               often, ".");
  case Fault::Kind::UseAfterFree:
    return say(op, " uses ", buffer, " after ", name(fault.freedBy, "the program"), " has freed it",
               often, ".");
  case Fault::Kind::OutOfBounds:
    return say(op, " uses a view that reaches byte ", numberText(fault.amount), " of ", buffer,
               ", which has ", bytesText(fault.limit), ".");
  case Fault::Kind::IndexOutOfBounds:
    return say(op, " uses index ", numberText(fault.amount), " in a dimension of size ",
               numberText(fault.limit), ".");
  case Fault::Kind::StackOverflow:
    if (fault.amount == 0)
      return say("The stack overflows, at or after ", op, ".");
    return say("The stack grows past ", sizeText(fault.limit), ": ", op, " takes ",
               bytesText(fault.amount),
               fault.count > 1
                   ? " of it each time it runs, and has run " + numberText(fault.count) +
                         " times. Stack space comes back only when its function returns."
                   : " of it.");
  case Fault::Kind::RestrictOverlap:
    return say(op, " and ", name(fault.origin, "another tensor"),
               " are both marked restrict, but share ", bytesText(fault.amount),
               ". One-Shot takes them to be apart, so it can miss a conflict.");
  case Fault::Kind::ConstantWritten:
    return say("A constant of ", bytesText(fault.amount), " is written, at or after ", op, ".");
  case Fault::Kind::OutOfMemory:
    return say(op, " cannot get ", bytesText(fault.amount), ", with ", sizeText(fault.limit),
               " in use: the memory limit or the device is too small.");
  case Fault::Kind::Crash:
    break;
  }
  return say("The program crashed (", fault.detail, ")",
             listing.ops.contains(fault.op) ? say(", at or after ", op) : Prose(), ".");
}

} // namespace

RunFinding describe(const Fault &fault, const Listing &listing,
                    const std::vector<std::string> &argumentNames) {
  const bool hasSize = fault.kind != Fault::Kind::IndexOutOfBounds &&
                       fault.kind != Fault::Kind::OutOfBounds && fault.amount > 0;
  return {std::string(faultId(fault.kind)), isError(fault) ? Severity::Error : Severity::Warning,
          sentence(fault, listing, argumentNames),
          listing.ops.contains(fault.op) ? refTo(listing, fault.op) : Ref(),
          hasSize ? Bytes(fault.amount) : Bytes()};
}

} // namespace bufscope
