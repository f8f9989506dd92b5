// Everything known about a run, for code that runs off the main thread and may wait for answers.
#pragma once

#include "core/model/Queries.h"
#include "core/model/Run.h"
#include "core/session/Source.h"

#include <memory>
#include <optional>

namespace bufscope {

class QueryChannel;

template <class T> using Shared = std::shared_ptr<const T>;

/// Cheap to copy. The run in it is a snapshot. A cancel ends the use of all that were made before
/// it.
class Facts {
public:
  Facts(std::shared_ptr<QueryChannel> channel, Shared<Run> run, Shared<Source> source, int chunk);

  const Run &run() const { return *snapshot; }
  const Step &step(StepId id) const { return snapshot->steps[id]; }
  const Source &source() const { return *file; }
  const Shared<Source> &sharedSource() const { return file; }
  int chunk() const { return part; }

  /// Waits for the worker, unless the answer is cached. Never call it on the session's thread.
  template <class Q> Result<Shared<typename Q::Answer>> get(const Q &query) const {
    const Shared<Answer> answer = ask(query);
    if (const auto *error = std::get_if<Error>(answer.get()))
      return *error;
    return Shared<typename Q::Answer>(answer, &std::get<typename Q::Answer>(*answer));
  }

  /// Work that carries on past a failed query returns through this, so that the user's cancel
  /// cannot pass for a fact that is unknown.
  template <class T> Result<T> unlessCancelled(Result<T> outcome) const {
    if (std::optional<Error> error = cancellation())
      return std::move(*error);
    return outcome;
  }

private:
  std::optional<Error> cancellation() const;
  Shared<Answer> ask(const Query &query) const;

  std::shared_ptr<QueryChannel> channel;
  Shared<Run> snapshot;
  Shared<Source> file;
  int part;
  int knownCancels;
};

} // namespace bufscope
