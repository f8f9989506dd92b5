// Files of the checkout, for tests that read more than tests/cases.
#pragma once

#include "tests/support/Support.h"

namespace bufscope::test {

inline QString rootPath(const QString &relative) {
  return casePath("").section("/tests/cases/", 0, -2) + "/" + relative;
}

} // namespace bufscope::test
