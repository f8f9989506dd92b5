// Finds the fixes for a run, and proves them. The window and the command line both call this.
#pragma once

#include "core/execute/Check.h"
#include "core/fixes/Fix.h"
#include "core/session/SideRuns.h"

namespace bufscope {

struct FixRequest {
  /// Those that the run was made with.
  RunOptions options;
  /// If set, only its costs count, and only it is edited and executed.
  std::string function;
  /// Looks for the best combination, and not for each fix alone.
  bool combines = false;
  bool changesContracts = false;
  bool executes = true;
  /// For the search. The fixes that it found are then still run again, and executed.
  double budgetSeconds = 60;
};

/// `facts` are of a run that has ended. Closing the runs cancels it. `progress` is called from
/// several threads.
Result<FixReport> findFixes(const Facts &facts, const FixRequest &request, SideRuns &sideRuns,
                            const Progress &progress);

} // namespace bufscope
