// Follows a stream resource through its views to the ops that touch it.
#pragma once

#include "core/engine/ir/State.h"

namespace bufscope::iree {

struct Touch {
  mlir::Operation *op = nullptr;
  bool reads = false;
  bool writes = false;
  /// The range within the resource, if a command gives a constant one.
  Bytes offset;
  Bytes length;
};

struct Resource {
  llvm::SetVector<mlir::Value> views;
  /// Both in the order of the text.
  std::vector<Touch> touches;
  std::vector<mlir::Operation *> frees;
  /// It is exported, returned or stored in a global.
  bool leaves = false;
};

Resource followResource(const State &ir, mlir::Value origin);

/// One tensor's stay in a range of a resource: from the write that starts it to its last read.
struct Tenant {
  std::int64_t offset = 0;
  std::int64_t length = 0;
  std::vector<Touch> touches;
};

std::vector<Tenant> tenantsOf(const Resource &resource);

} // namespace bufscope::iree
