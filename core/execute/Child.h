// Runs a program to its end within limits. It blocks, so it is for threads other than the main one.
#pragma once

#include "core/model/Run.h"

#include <QStringList>

#include <atomic>
#include <memory>

namespace bufscope {

/// Three quarters of the machine's memory.
std::int64_t defaultMemoryLimit();

/// For each process.
struct Limits {
  double seconds = 300;
  /// Inputs that processes share do not count.
  std::int64_t memoryBytes = defaultMemoryLimit();
  std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);
};

struct ChildEnd {
  Status status = Status::Ok;
  /// If it did not end well: how it ended, or else what it said.
  std::string cause;
  std::string out;
};

ChildEnd runChild(const QString &program, const QStringList &arguments, const Limits &limits);
/// One of bufscope's own programs.
QString helperPath(const QString &name);

} // namespace bufscope
