// Where a buffer's views go within one function, and what is done to them there.
#pragma once

#include "core/model/Listing.h"

#include <llvm/ADT/SetVector.h>
#include <mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h>
#include <mlir/Interfaces/CallInterfaces.h>

#include <map>
#include <set>

namespace bufscope {

/// What a function does with its buffer arguments, for its callers.
struct CalleeSummary {
  struct Argument {
    bool reads = false;
    bool writes = false;
    bool frees = false;
    bool escapes = false;
    llvm::SmallVector<unsigned, 1> results;
  };
  std::map<unsigned, Argument> arguments;
  /// The results that may be buffers that the function allocated, with the size of the largest.
  /// That is not their own if they are views.
  std::map<unsigned, Bytes> freshResults;
  /// Results that are the same buffer as an earlier one.
  std::map<unsigned, unsigned> repeatedResults;
  bool leaks = false;
  /// Of what it and its callees allocate. The default is always there, so that each call has a
  /// buffer through which the caller learns whether the figures are exact.
  std::set<std::string> memorySpaces = {""};
};

class Callees {
public:
  void add(mlir::Operation *function, CalleeSummary summary) {
    summaries[function] = std::move(summary);
  }
  mlir::Operation *resolve(mlir::Operation *call) const;
  /// Null for a function with no body, an indirect call, or a recursive one.
  const CalleeSummary *summaryOf(mlir::Operation *call) const;

private:
  mutable mlir::SymbolTableCollection symbols;
  std::map<mlir::Operation *, CalleeSummary> summaries;
};

struct BufferUses {
  struct Touch {
    mlir::Operation *op = nullptr;
    bool reads = false;
    bool writes = false;
    /// The operand is this buffer in every run, and not just in some.
    bool isCertain = false;
  };
  llvm::SetVector<mlir::Value> views;
  std::vector<Touch> accesses;
  std::vector<Touch> frees;
  llvm::SetVector<unsigned> returnedAs;
  bool escapes = false;
};

class Flow {
public:
  Flow(mlir::Operation *function, const Callees &callees);

  BufferUses usesOf(mlir::Value buffer) const;

private:
  void note(mlir::OpOperand &use, mlir::Value buffer, BufferUses &uses) const;
  void noteCall(mlir::OpOperand &use, bool isCertain, BufferUses &uses) const;

  mlir::Operation *function;
  const Callees &callees;
  mlir::BufferViewFlowAnalysis views;
};

} // namespace bufscope
