// Places in the user's source, and the compiler's messages about them.
#pragma once

#include "core/model/Ids.h"

#include <string>
#include <vector>

namespace bufscope {

/// A place in the opened file, counted from 1. Line 0 means that there is none.
struct SourcePos {
  int line = 0;
  int column = 0;

  explicit operator bool() const { return line > 0; }
  auto operator<=>(const SourcePos &) const = default;
  void serialize(auto &archive) { archive(line, column); }
};

enum class Severity : std::uint8_t { Error, Warning, Note };

std::string_view severityId(Severity severity);

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string message;
  SourcePos pos;
  /// The op whose location the message carried.
  OpKey op;

  void serialize(auto &archive) { archive(severity, message, pos, op); }
};

/// The first error of `diagnostics`, or null.
const Diagnostic *firstError(const std::vector<Diagnostic> &diagnostics);

} // namespace bufscope
