// Puts evidence into plain sentences.
#pragma once

#include "core/explain/Prose.h"
#include "core/model/Evidence.h"
#include "core/model/Run.h"

namespace bufscope {

struct Account {
  /// A short fixed id such as `read-after-write`, or `unknown`.
  std::string cause;
  Prose text;
  /// The earlier step without which it would not have happened.
  StepId blamed;
  /// The conflict is one that a more exact analysis would not see.
  bool conservative = false;
  /// The out-of-place decision behind it, if there is one.
  const OutOfPlace *decision = nullptr;
  /// The value or op that it is mainly about.
  Ref subject;
};

/// `kind` is what is being explained, if it is an alloc or a copy. The result points into
/// `evidence`.
Account accountFor(const Evidence &evidence, const Run &run,
                   std::optional<AllocationKind> kind = {});

/// The fixed id of a verdict in JSON, such as `no-anchor`.
std::string_view outcomeId(EmptyVerdict::Outcome outcome);
Prose describe(const EmptyVerdict &verdict, const Run &run);
Prose describe(const AliasChain &chain);
Prose describe(const Biography::Entry &entry);
Prose describe(const Contracts::Argument &argument);
Prose describe(const Contracts::Returned &result);

} // namespace bufscope
