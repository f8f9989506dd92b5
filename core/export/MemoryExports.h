// The lives of buffers as JSON, and as the CSV that the minimalloc solver reads.
#pragma once

#include "core/explain/Placement.h"

#include <QJsonObject>

namespace bufscope {

void addMemory(QJsonObject &document, const MemoryPlan &plan, const Run &run,
               const std::string &function);
void addPlacement(QJsonObject &document, const Placement &placement);
void addStepFigures(QJsonObject &document, const std::vector<StepFigures> &figures, const Run &run);

/// `id,lower,upper,size` for each buffer of the pool that the packing places. `upper` is exclusive.
std::string lifetimesCsv(const FunctionPlan &plan, const Pool &pool);

} // namespace bufscope
