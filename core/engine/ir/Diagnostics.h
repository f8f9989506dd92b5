// Collects the compiler's messages, apart for each thread that asks for them.
#pragma once

#include "core/engine/ir/SourceTable.h"
#include "core/model/Diagnostic.h"

#include <mlir/IR/MLIRContext.h>

namespace bufscope {

/// While it lives, keeps the diagnostics emitted on this thread. MLIR hands those of its own
/// threads back to the thread that started them.
class DiagnosticCapture {
public:
  /// Call once for a context. Diagnostics that no capture is waiting for are dropped.
  static void install(mlir::MLIRContext &context);

  explicit DiagnosticCapture(const SourceTable &source);
  ~DiagnosticCapture();
  DiagnosticCapture(const DiagnosticCapture &) = delete;
  DiagnosticCapture &operator=(const DiagnosticCapture &) = delete;

  std::vector<Diagnostic> take() { return std::exchange(diagnostics, {}); }

private:
  void add(const mlir::Diagnostic &diagnostic);

  const SourceTable &source;
  DiagnosticCapture *outer;
  std::vector<Diagnostic> diagnostics;
};

} // namespace bufscope
