// Traces IREE's copies, allocations and errors back to the steps that decided them.
#pragma once

#include "core/engine/causes/Inquiry.h"
#include "core/model/Evidence.h"

namespace bufscope::iree {

/// None if `op`, an alloc or a copy in `state`, is not of the stream dialect.
std::optional<Causes::Item> explain(Inquiry &inquiry, const State &state, mlir::Operation *op,
                                    const Allocation &allocation);
/// Adds the inputs that are written in place, as far as the run had come at `state`.
void addRemarks(Inquiry &inquiry, const State &state, Causes &causes);
/// None if the error is not one of IREE's that is known here.
std::optional<Failure> traceFailure(Inquiry &inquiry, const Step &step);

} // namespace bufscope::iree
