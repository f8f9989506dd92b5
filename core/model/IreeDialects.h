// How the names start in the dialects that IREE reads and MLIR 22 does not.
#pragma once

#include <array>

namespace bufscope {

inline constexpr std::array ireeDialects = {"flow.",      "stream.", "hal.",  "util.", "torch.",
                                            "stablehlo.", "vhlo.",   "chlo.", "iree_"};

} // namespace bufscope
