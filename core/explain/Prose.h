// Sentences whose names are links, written once for the window, the terminal and exports.
#pragma once

#include "core/model/Listing.h"

#include <span>
#include <string>
#include <vector>

namespace bufscope {

class Prose {
public:
  struct Span {
    std::string text;
    /// Where the span leads, if anywhere: to a value or op, or to a step.
    Ref ref;
    StepId step;
  };

  Prose() = default;
  Prose(std::string_view text) { *this << text; }
  Prose(const char *text) { *this << text; }

  Prose &operator<<(std::string_view text);
  Prose &operator<<(const char *text) { return *this << std::string_view(text); }
  /// An op with no name is told apart by its line: "func.return (line 9)".
  Prose &operator<<(const Ref &ref);
  /// "%a, %b and %c"; a long list is cut short.
  Prose &operator<<(const std::vector<Ref> &refs);
  Prose &operator<<(const Prose &other);
  Prose &link(const std::string &text, StepId step);

  bool empty() const { return parts.empty(); }
  const std::vector<Span> &spans() const { return parts; }
  std::string plain() const;
  /// The user's names for the values mentioned, each once, with `%`.
  std::vector<std::string> sourceNames() const;

private:
  std::vector<Span> parts;
};

/// Joins its arguments into prose.
template <class... Parts> Prose say(const Parts &...parts) {
  Prose prose;
  (prose << ... << parts);
  return prose;
}

Ref refTo(const Listing &listing, OpId op);
Ref refTo(const Listing &listing, ValueId value);

} // namespace bufscope
