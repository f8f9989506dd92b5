#include "core/engine/iree/Dumps.h"

#include <filesystem>
#include <fstream>

namespace bufscope {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// `3_4_some-pass.mlir` is the dump number 4 of its op, made after number 3 of the op around it.
struct Dump {
  std::vector<int> counts;
  std::string pass;
  fs::path path;

  auto operator<=>(const Dump &) const = default;
};

std::vector<fs::path> contentsOf(const fs::path &folder) {
  std::error_code missing;
  std::vector<fs::path> paths(fs::directory_iterator(folder, missing), {});
  std::ranges::sort(paths);
  return paths;
}

std::vector<Dump> dumpsIn(const fs::path &folder) {
  std::vector<Dump> dumps;
  for (const fs::path &path : contentsOf(folder)) {
    const std::string name = path.filename();
    StringRef rest = name;
    Dump dump{.path = path};
    for (int count = 0; !rest.consumeInteger(10, count) && rest.consume_front("_");)
      dump.counts.push_back(count);
    if (dump.counts.empty() || !rest.consume_back(".mlir"))
      continue;
    dump.pass = rest;
    dumps.push_back(std::move(dump));
  }
  std::ranges::sort(dumps);
  return dumps;
}

/// Dumps come in pairs.
PassDumps::Run runAt(const std::vector<Dump> &dumps, std::size_t index) {
  if (index + 1 == dumps.size())
    return {dumps[index].path};
  std::error_code ignored;
  const fs::path &before = dumps[index].path;
  const fs::path &after = dumps[index + 1].path;
  return {before, after,
          std::chrono::duration<double>(fs::last_write_time(after, ignored) -
                                        fs::last_write_time(before, ignored))
              .count()};
}

bool startsWith(const fs::path &path, StringRef prefix) {
  return path.filename().string().starts_with(prefix);
}

/// The user's module. A module inside it is the separate compile that evaluates constants.
fs::path moduleIn(const std::string &folder) {
  const std::vector<fs::path> tops = contentsOf(folder);
  return tops.empty() ? fs::path() : tops.front();
}

void addDispatchRuns(const fs::path &folder, PassDumps &into) {
  const std::vector<Dump> dumps = dumpsIn(folder);
  const auto bufferized = std::ranges::find_if(
      dumps, [](const Dump &dump) { return dump.pass.ends_with("comprehensive-bufferize"); });
  const auto first =
      std::ranges::find(into.pass.ends_with("empty-tensors") ? dumps.begin() : bufferized,
                        dumps.end(), into.pass, &Dump::pass);
  if (first != dumps.end())
    into.runs.push_back(runAt(dumps, first - dumps.begin()));
  for (const fs::path &inner : contentsOf(folder))
    if (inner.extension() != ".mlir")
      addDispatchRuns(inner, into);
}

} // namespace

std::size_t PassDumps::finishedRuns() const {
  // A dump has no blank line but the one at its end.
  return std::ranges::count_if(runs, [](const Run &run) {
    std::ifstream file(run.after);
    file.seekg(-2, std::ios::end);
    return file.get() == '\n' && file.get() == '\n';
  });
}

DumpTree DumpTree::read(const std::string &folder) {
  DumpTree tree;
  const fs::path module = moduleIn(folder);
  const std::vector<Dump> own = dumpsIn(module);
  tree.lastModuleDump = static_cast<int>(own.size()) - 1;
  for (std::size_t index = 0; index < own.size(); index += 2)
    tree.entries.push_back(
        {{own[index].counts.back() + 1, -1}, {own[index].pass, false, {runAt(own, index)}}});
  for (const fs::path &inner : contentsOf(module)) {
    tree.hasDispatches |= startsWith(inner, "hal_executable");
    const bool isFunction = startsWith(inner, "util_") || startsWith(inner, "func_");
    const std::vector<Dump> dumps = isFunction ? dumpsIn(inner) : std::vector<Dump>();
    for (std::size_t index = 0; index < dumps.size(); index += 2) {
      const Dump &dump = dumps[index];
      auto entry = std::ranges::find_if(tree.entries, [&](const Entry &known) {
        return known.order.first == dump.counts.front() && known.dumps.pass == dump.pass;
      });
      if (entry == tree.entries.end())
        entry = tree.entries.insert(entry, {{dump.counts.front(), 0}, {dump.pass}});
      entry->order.second = std::max(entry->order.second, dump.counts.back());
      entry->dumps.runs.push_back(runAt(dumps, index));
    }
  }
  std::ranges::sort(tree.entries, {}, &Entry::order);
  return tree;
}

std::vector<PassDumps> DumpTree::hostPasses(bool withLast) const {
  std::vector<PassDumps> passes;
  for (const Entry &entry : entries)
    if (withLast || entry.order.first < lastModuleDump)
      passes.push_back(entry.dumps);
  return passes;
}

PassDumps DumpTree::readDispatches(const std::string &folder, StringRef pass) {
  PassDumps dumps{pass.str(), /*isInDispatch=*/true};
  for (const fs::path &inner : contentsOf(moduleIn(folder)))
    if (startsWith(inner, "hal_executable"))
      addDispatchRuns(inner, dumps);
  return dumps;
}

} // namespace bufscope
