#include "tests/support/Buffers.h"

#include <random>

namespace bufscope::test {

MemoryPlan randomPlan(unsigned seed, std::size_t count) {
  std::mt19937 random(seed);
  auto facts = std::make_shared<MemoryFacts>();
  FunctionMemory &function = facts->functions.emplace_back();
  function.name = "f";
  function.span = {OpId(0), OpId((4 * count) + 80)};
  const ArmId outer = function.arms.add({{}, OpId(1)});
  function.arms.add({{}, OpId(1)});
  function.arms.add({outer, OpId(2)});
  function.arms.add({outer, OpId(2)});
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t first = (4 * index) + 1;
    const std::size_t last = first + (random() % 8 == 0 ? random() % 60 : random() % 10);
    function.buffers.add(
        {.at = {.op = OpId(first), .value = ValueId(index), .label = "%b" + std::to_string(index)},
         .bytes = SizeExpr::number(1 + (random() % 1000)),
         .arm = random() % 2 == 0 ? ArmId() : ArmId(random() % 4),
         .held = {{OpId(first), OpId(last + (random() % 12))}},
         .needed = {OpId(first), OpId(last)},
         .views = {ValueId(index)}});
  }
  return {facts, {}, /*withPacking=*/true};
}

} // namespace bufscope::test
