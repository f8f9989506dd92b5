// The compiler's diagnostics as a terminal shows them, with advice where bufscope has any.
#pragma once

#include "core/model/Diagnostic.h"
#include "core/session/Source.h"

namespace bufscope {

/// "file:line:column", or only the file if there is no place.
std::string placeText(const Source &source, SourcePos pos);
/// The source line with a caret under `pos`; empty if there is no such line.
std::string excerpt(const Source &source, SourcePos pos);
/// What to do about an error from the parser, such as the modern form of old syntax; or empty.
std::string adviceFor(const Diagnostic &diagnostic, const Source &source);
/// Each with its place, excerpt and advice.
std::string diagnosticsText(const std::vector<Diagnostic> &diagnostics, const Source &source);

} // namespace bufscope
