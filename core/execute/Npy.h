// NumPy's file format for one array.
#pragma once

#include "core/model/Result.h"
#include "core/runtime/Array.h"

namespace bufscope {

/// NumPy has no bf16, so that is written as f32, which holds it exactly.
std::string toNpy(const Array &array);
Result<Array> fromNpy(std::string_view bytes);
/// Between types that are not complex.
Array converted(const Array &array, Element element);

} // namespace bufscope
