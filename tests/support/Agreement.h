// Compares bufscope with mlir-opt on one input. Each returns what differs, or nothing.
#pragma once

#include "tests/support/Support.h"

namespace bufscope::test {

/// The last IR is that of `mlir-opt`, or both fail.
QString compareLastIr(Opened &opened, const QByteArray &input);
/// The decisions are the marks of `test-analysis-only`, in an order that was confirmed.
QString compareDecisions(const QByteArray &input, const std::string &options);
/// `mlir-opt` parses the exports, and gets the same from the one with comments as from the input.
QString compareExports(Opened &opened, const QByteArray &input);

} // namespace bufscope::test
