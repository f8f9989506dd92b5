// Where the input's ops and operands stand in the user's text, and the smallest edits to them.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Rewrite.h"

namespace bufscope {

using Edits = std::vector<TextEdit>;

/// What cannot be found for certain, such as an op that a custom form leaves out, gives none.
class Spelled {
public:
  /// `text` is the whole file. Tokens are parts of it.
  Spelled(const State &input, llvm::StringRef text);

  /// With `%`; empty if the text gives it no name.
  std::string nameOf(mlir::Value value) const;
  /// From the op's name to its end, or to the brace that opens a function's body.
  std::vector<llvm::StringRef> tokensOf(mlir::Operation *op) const;
  std::optional<llvm::StringRef> tokenOf(mlir::OpOperand &operand) const;
  /// The op from its name on, with `name` in place of `operand`.
  std::optional<std::string> copyOf(mlir::OpOperand &operand, const std::string &name) const;

  TextEdit replace(llvm::StringRef token, std::string with) const;
  TextEdit append(llvm::StringRef token, std::string more) const;
  /// Each of `ops` gets a line of its own, indented as `op` is.
  std::optional<TextEdit> insertAbove(mlir::Operation *op, llvm::ArrayRef<std::string> ops) const;
  /// Comments stay.
  std::optional<TextEdit> erase(mlir::Operation *op) const;
  /// The comments above and beside each op go with it.
  std::optional<Edits> moveAbove(llvm::ArrayRef<mlir::Operation *> ops,
                                 mlir::Operation *target) const;
  std::optional<TextEdit> markArgument(mlir::Operation *function, unsigned index,
                                       const std::string &attribute) const;
  std::optional<TextEdit> makePrivate(mlir::Operation *function) const;

private:
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  std::size_t offsetOf(llvm::StringRef token) const { return token.begin() - text.begin(); }
  /// Empty at the end of the text.
  llvm::StringRef tokenAt(std::size_t at) const;
  std::optional<std::size_t> nameOffset(mlir::Operation *op) const;
  /// With the names of its results.
  std::optional<std::size_t> beginOf(mlir::Operation *op) const;
  std::optional<Span> spanOf(mlir::Operation *op) const;
  std::size_t lineStart(std::size_t at) const { return text.rfind('\n', at) + 1; }
  bool startsLine(std::size_t at) const;
  /// The start of the comment lines directly above the line of `at`.
  std::size_t aboveComments(std::size_t at) const;

  const State &input;
  llvm::StringRef text;
  llvm::StringRef lineEnd;
  std::vector<std::size_t> lineStarts;
};

/// How a token changes the depth of brackets, `<` and `>` among them.
int nestingOf(llvm::StringRef token);

} // namespace bufscope
