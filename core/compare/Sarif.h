// The outcome of a check as SARIF 2.1.0, which code review tools show beside the source.
#pragma once

#include "core/compare/Budget.h"

namespace bufscope {

/// One result for each finding that broke a budget, and for each broken budget with no finding.
std::string sarifText(const Facts &facts, const Survey &now, const std::vector<Judgement> &judged);

} // namespace bufscope
