#include "core/engine/inplace/Observer.h"

namespace bufscope {

std::vector<Mark> marksOn(mlir::Operation *op) {
  std::vector<Mark> marks;
  for (const mlir::NamedAttribute attribute : op->getRawDictionaryAttrs()) {
    llvm::StringRef name = attribute.getName();
    if ((!name.starts_with("C_") && !name.starts_with("W_")) || !name.consume_back("]"))
      continue;
    const auto [id, body] = name.split('[');
    Mark mark{.id = id,
              .role = body.split(':').first,
              .isBlockArgument = body.contains("bbArg"),
              .op = op};
    if (!body.rsplit(' ').second.getAsInteger(10, mark.index))
      marks.push_back(mark);
  }
  return marks;
}

void Observer::start(const mlir::bufferization::OneShotAnalysisState &analysis) {
  state = &analysis;
  inPlaceCount = state->getStatNumTensorInPlace();
  outOfPlaceCount = state->getStatNumTensorOutOfPlace();
}

void Observer::look(mlir::Operation *op) {
  if (!state)
    return;
  closeDecision();
  if (std::exchange(last, op) != op || looked.empty())
    looked.insert(op);
}

void Observer::closeDecision() {
  const bool inPlace = state->getStatNumTensorInPlace() != inPlaceCount;
  if ((!inPlace && state->getStatNumTensorOutOfPlace() == outOfPlaceCount) || looked.empty())
    return;
  Sighting sighting{.inPlace = inPlace, .first = looked.front(), .last = last};
  if (!inPlace)
    for (mlir::Operation *op : looked)
      for (const Mark &mark : marksOn(op))
        if (claimed.insert(mark.id).second)
          sighting.marks.push_back(mark.id);
  sightings.push_back(std::move(sighting));
  looked.clear();
  start(*state);
}

std::vector<Observer::Sighting> Observer::finish() {
  closeDecision();
  state = nullptr;
  return std::exchange(sightings, {});
}

} // namespace bufscope
