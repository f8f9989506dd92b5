// Carries queries from any thread to the session, and caches their answers.
#pragma once

#include "core/model/Protocol.h"
#include "core/model/Queries.h"

#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>

namespace bufscope {

/// One channel serves one run; a rerun gives ids new meanings, so it gets a new channel.
class QueryChannel {
public:
  /// `wake` tells the session, from any thread, that there are requests to take.
  explicit QueryChannel(std::function<void()> wake) : wake(std::move(wake)) {}

  /// Troubles the worker only while `cancels()` is still `knownCancels`.
  std::shared_ptr<const Answer> ask(const Query &query, int knownCancels);
  int cancels() const { return cancelCount; }

  /// The requests that have not been handed to the worker yet.
  std::vector<QueryRequest> takeUnsent();
  bool hasUnsent() const;
  bool hasPending() const;
  void deliver(QueryAnswered answered);
  /// For when the worker is gone through no fault of the queries.
  void markAllUnsent();
  void failPending(const Error &error);
  /// Fails the pending queries, and those still to come from work that has already begun.
  void cancel();
  /// Fails all queries, now and in future.
  void close();

private:
  struct Pending {
    std::string query;
    std::vector<std::string> parts;
    std::promise<std::vector<std::string>> answer;
    bool sent = false;
  };
  struct Cached {
    std::shared_future<std::shared_ptr<const Answer>> answer;
    std::size_t bytes = 0;
    std::uint64_t lastUse = 0;
  };

  std::shared_ptr<const Answer> fetch(const std::string &query, int knownCancels);
  void evict();

  mutable std::mutex mutex;
  std::function<void()> wake;
  std::map<std::uint64_t, Pending> pending;
  std::map<std::string, Cached> cache;
  std::uint64_t uses = 0;
  std::atomic<int> cancelCount = 0;
};

} // namespace bufscope
