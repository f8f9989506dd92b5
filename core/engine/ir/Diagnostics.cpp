#include "core/engine/ir/Diagnostics.h"

#include "core/engine/ir/Tags.h"

#include <mlir/IR/Diagnostics.h>

namespace bufscope {
namespace {

constexpr std::size_t longestMessage = 4000;

thread_local DiagnosticCapture *innermost = nullptr;

Severity severityOf(mlir::DiagnosticSeverity severity) {
  if (severity == mlir::DiagnosticSeverity::Error)
    return Severity::Error;
  return severity == mlir::DiagnosticSeverity::Warning ? Severity::Warning : Severity::Note;
}

} // namespace

void DiagnosticCapture::install(mlir::MLIRContext &context) {
  // The op would come with its weights, and under names that the user has never seen.
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([](mlir::Diagnostic &diagnostic) {
    if (innermost)
      innermost->add(diagnostic);
  });
}

DiagnosticCapture::DiagnosticCapture(const SourceTable &source)
    : source(source), outer(std::exchange(innermost, this)) {}

DiagnosticCapture::~DiagnosticCapture() { innermost = outer; }

void DiagnosticCapture::add(const mlir::Diagnostic &diagnostic) {
  const mlir::Location location = diagnostic.getLocation();
  const auto keys = lineage(location);
  Diagnostic result{.severity = severityOf(diagnostic.getSeverity()),
                    .message = diagnostic.str(),
                    .pos = source.posOf(sourceKey(location)),
                    .op = keys.empty() ? OpKey() : keys.front()};
  if (result.message.size() > longestMessage)
    result.message = result.message.substr(0, longestMessage) + "...";
  // Untagged locations come from the parser, and point into the file unless the file said
  // otherwise.
  const auto place = llvm::dyn_cast<mlir::FileLineColLoc>(location);
  if (place && place.getFilename() == source.fileName)
    result.pos = {static_cast<int>(place.getLine()), static_cast<int>(place.getColumn())};
  else if (const auto named = location->findInstanceOf<mlir::FileLineColLoc>();
           named && !result.pos && named.getFilename() != source.fileName)
    result.message +=
        (" (at " + named.getFilename().getValue() + ":" + llvm::Twine(named.getLine()) + ")").str();
  diagnostics.push_back(std::move(result));
  for (const mlir::Diagnostic &note : diagnostic.getNotes())
    add(note);
}

} // namespace bufscope
