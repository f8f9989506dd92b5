// Compiles and runs one function with IREE's own tools.
#pragma once

#include "core/execute/Devices.h"
#include "core/model/Listing.h"
#include "core/runtime/Job.h"

namespace bufscope {

struct IreeOutcome {
  /// Has results, and the measured peak if `isMeasured`.
  Outcome outcome;
  bool isMeasured = false;
  /// The sum of all allocations that the compiler planned.
  Bytes plannedBytes;
};

/// `chip` is the GPU to compile for, such as gfx1100; IREE needs one for HIP.
Result<IreeOutcome> runWithIree(const DeviceKind &device, const QString &chip, const Job &job,
                                const Limits &limits);

} // namespace bufscope
