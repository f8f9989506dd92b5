#include "core/session/QueryChannel.h"

#include "core/session/Facts.h"
#include "core/session/Large.h"

#include <algorithm>

namespace bufscope {
namespace {

/// Of encoded answers; decoded, they take about twice that.
constexpr std::size_t cacheBudget = std::size_t{256} << 20U;
constexpr const char *replacedMessage = "the run has been replaced by a newer one";

/// Unique across channels, since a worker can outlive one and answer late.
std::uint64_t newRequestId() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Error cancelledError() { return {"the compiler was cancelled", Error::Kind::Cancelled}; }

} // namespace

Facts::Facts(std::shared_ptr<QueryChannel> channel, Shared<Run> run, Shared<Source> source,
             int chunk)
    : channel(std::move(channel)), snapshot(std::move(run)), file(std::move(source)), part(chunk),
      knownCancels(this->channel->cancels()) {}

Shared<Answer> Facts::ask(const Query &query) const { return channel->ask(query, knownCancels); }

std::optional<Error> Facts::cancellation() const {
  return channel->cancels() == knownCancels ? std::nullopt : std::optional(cancelledError());
}

std::shared_ptr<const Answer> QueryChannel::ask(const Query &query, int knownCancels) {
  const std::string key = encode(query);
  std::unique_lock lock(mutex);
  Cached &entry = cache[key];
  if (!entry.answer.valid())
    entry.answer = std::async(std::launch::deferred,
                              [this, key, knownCancels] { return fetch(key, knownCancels); });
  entry.lastUse = ++uses;
  const auto answer = entry.answer;
  lock.unlock();
  return answer.get();
}

std::shared_ptr<const Answer> QueryChannel::fetch(const std::string &query, int knownCancels) {
  std::unique_lock lock(mutex);
  if (!wake)
    return std::make_shared<const Answer>(Error{replacedMessage});
  if (cancelCount != knownCancels) {
    cache.erase(query);
    return std::make_shared<const Answer>(cancelledError());
  }
  auto arrival =
      pending.emplace(newRequestId(), Pending{.query = query}).first->second.answer.get_future();
  wake();
  lock.unlock();

  std::vector<std::string> parts = arrival.get();
  std::string bytes = std::move(parts.front());
  bytes.reserve(bytes.size() * parts.size());
  for (std::string &part : std::span(parts).subspan(1))
    bytes += std::exchange(part, {});
  auto answer = makeLarge<const Answer>(
      decode<Answer>(bytes).value_or(Error{"the worker's answer cannot be read"}));
  lock.lock();
  if (std::holds_alternative<Error>(*answer))
    cache.erase(query);
  else
    cache[query].bytes = bytes.size();
  evict();
  return answer;
}

void QueryChannel::evict() {
  std::vector<decltype(cache)::iterator> entries;
  for (auto entry = cache.begin(); entry != cache.end(); ++entry)
    entries.push_back(entry);
  std::ranges::sort(entries, std::greater(), [](auto entry) { return entry->second.lastUse; });
  std::size_t total = 0;
  for (const auto entry : entries) {
    total += entry->second.bytes;
    if (total > cacheBudget && entry->second.bytes > 0)
      cache.erase(entry);
  }
}

std::vector<QueryRequest> QueryChannel::takeUnsent() {
  const std::scoped_lock lock(mutex);
  std::vector<QueryRequest> requests;
  for (auto &[id, waiting] : pending)
    if (!std::exchange(waiting.sent, true))
      requests.push_back({id, waiting.query});
  return requests;
}

bool QueryChannel::hasUnsent() const {
  const std::scoped_lock lock(mutex);
  return std::ranges::any_of(pending, [](const auto &entry) { return !entry.second.sent; });
}

bool QueryChannel::hasPending() const {
  const std::scoped_lock lock(mutex);
  return !pending.empty();
}

void QueryChannel::deliver(QueryAnswered answered) {
  const std::scoped_lock lock(mutex);
  const auto waiting = pending.find(answered.id);
  if (waiting == pending.end())
    return;
  waiting->second.parts.push_back(std::move(answered.answer));
  if (!answered.isLast)
    return;
  waiting->second.answer.set_value(std::move(waiting->second.parts));
  pending.erase(waiting);
}

void QueryChannel::markAllUnsent() {
  const std::scoped_lock lock(mutex);
  for (auto &[id, waiting] : pending) {
    waiting.sent = false;
    waiting.parts.clear();
  }
}

void QueryChannel::failPending(const Error &error) {
  const std::scoped_lock lock(mutex);
  for (auto &[id, waiting] : std::exchange(pending, {}))
    waiting.answer.set_value({encode<Answer>(error)});
}

void QueryChannel::cancel() {
  ++cancelCount;
  failPending(cancelledError());
}

void QueryChannel::close() {
  {
    const std::scoped_lock lock(mutex);
    wake = nullptr;
  }
  failPending({replacedMessage});
}

} // namespace bufscope
