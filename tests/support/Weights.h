// Generated models with real weights, of any size.
#pragma once

#include <QIODevice>

namespace bufscope::test {

enum class WeightForm : std::uint8_t { Resource, Inline };

/// A chain of dense layers, each with 4 MiB of weights of its own, as exporters write them.
void writeWeightedModel(QIODevice &out, int mebibytes, WeightForm form = WeightForm::Resource);

} // namespace bufscope::test
