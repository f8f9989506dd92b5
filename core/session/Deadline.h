// Turns a time limit into a deadline.
#pragma once

#include <QDeadlineTimer>

#include <algorithm>

namespace bufscope {

/// `seconds` may be infinite.
inline QDeadlineTimer deadlineIn(double seconds) {
  return QDeadlineTimer(static_cast<qint64>(std::min(seconds, 1e9) * 1000));
}

} // namespace bufscope
