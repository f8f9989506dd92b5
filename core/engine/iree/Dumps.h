// Reads the folder that `--mlir-print-ir-tree-dir` fills during an IREE compile.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace bufscope {

/// One pass: on the module, or on each function.
struct PassDumps {
  struct Run {
    /// Paths. `after` is empty if the pass did not finish.
    std::string before;
    std::string after;
    /// Between the two dumps, so with the time to print one.
    double seconds = 0;
  };
  std::string pass;
  bool isInDispatch = false;
  std::vector<Run> runs;

  /// How many have both dumps, written to their ends.
  std::size_t finishedRuns() const;
};

class DumpTree {
public:
  static DumpTree read(const std::string &folder);
  /// The first run of `pass` in each dispatch, from bufferization on for any later pass.
  static PassDumps readDispatches(const std::string &folder, llvm::StringRef pass);

  /// In the order that they ran. Without `withLast`, only those that have ended for certain.
  std::vector<PassDumps> hostPasses(bool withLast) const;

  bool hasDispatches = false;

private:
  /// Passes are in order of the last module dump before them, and then of their own count.
  struct Entry {
    std::pair<int, int> order;
    PassDumps dumps;
  };
  std::vector<Entry> entries;
  int lastModuleDump = -1;
};

} // namespace bufscope
