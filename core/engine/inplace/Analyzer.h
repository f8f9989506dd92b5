// Runs the real One-Shot Analysis on the IR before a step, and writes down what it decides.
#pragma once

#include "core/engine/ir/State.h"
#include "core/model/Analysis.h"

namespace bufscope {

/// `before` is the state before `step`, which runs the analysis to bufferize or to eliminate.
Result<Analysis> analyze(const State &before, const Step &step);

} // namespace bufscope
