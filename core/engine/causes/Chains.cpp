#include "core/engine/causes/Chains.h"

#include "core/engine/causes/Aliasing.h"
#include "core/engine/ir/Buffers.h"

namespace bufscope {

AliasChain longestChain(const State &ir) {
  struct Link {
    int length = 0;
    ValueId previous;
  };
  const PossibleAliases aliases(ir);
  Table<ValueId, Link> links;
  ValueId last;
  for (const ValueId id : ir.allValues().ids()) {
    Link link{.length = isTensor(ir[id]) ? 1 : 0};
    for (const mlir::OpOperand *source : aliases.sourcesOf(ir[id]))
      if (const ValueId from = ir.idOf(source->get());
          from < id && links[from].length >= link.length)
        link = {links[from].length + 1, from};
    links.add(link);
    if (link.length > (last ? links[last].length : 0))
      last = id;
  }
  if (!last)
    return {};

  AliasChain chain{.function = symbolName(functionAround(ownerOf(ir[last]))),
                   .last = ir.ref(ir[last]),
                   .length = links[last].length};
  llvm::StringMap<int> counts;
  ValueId first = last;
  for (; links[first].previous; first = links[first].previous) {
    const llvm::StringRef name = ownerOf(ir[first])->getName().getStringRef();
    if (++counts[name] > chain.opCount) {
      chain.opCount = counts[name];
      chain.opName = name;
    }
  }
  chain.first = ir.ref(ir[first]);
  return chain;
}

} // namespace bufscope
