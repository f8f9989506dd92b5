// Watches One-Shot Analysis decide, through the one callback that it makes: the op filter.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h>

namespace bufscope {

/// An attribute that `print-conflicts` sets, such as `C_3[READ: 1]` or `W_0[NOT-WRITABLE: bbArg
/// 2]`.
struct Mark {
  /// `C_3` or `W_0`.
  llvm::StringRef id;
  /// `DEF`, `CONFL-WRITE`, `READ` or `NOT-WRITABLE`.
  llvm::StringRef role;
  bool isBlockArgument = false;
  /// Of the operand, result or block argument.
  unsigned index = 0;
  mlir::Operation *op = nullptr;
};

std::vector<Mark> marksOn(mlir::Operation *op);

/// The analysis asks the filter about an op whenever it looks at one, and counts its decisions.
/// So a count that has gone up since the last call ends one decision.
class Observer {
public:
  struct Sighting {
    bool inPlace = false;
    /// The first and the last op looked at. For an in-place decision, the last is the one decided.
    mlir::Operation *first = nullptr;
    mlir::Operation *last = nullptr;
    /// The ids of the marks that this decision left.
    llvm::SmallVector<llvm::StringRef, 1> marks;
  };

  void start(const mlir::bufferization::OneShotAnalysisState &analysis);
  void look(mlir::Operation *op);
  std::vector<Sighting> finish();

private:
  void closeDecision();

  const mlir::bufferization::OneShotAnalysisState *state = nullptr;
  std::int64_t inPlaceCount = 0;
  std::int64_t outOfPlaceCount = 0;
  llvm::SetVector<mlir::Operation *> looked;
  mlir::Operation *last = nullptr;
  llvm::DenseSet<llvm::StringRef> claimed;
  std::vector<Sighting> sightings;
};

} // namespace bufscope
