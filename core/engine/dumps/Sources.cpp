#include "core/engine/dumps/Sources.h"

#include <filesystem>

namespace bufscope {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Reads what follows `dumpHeader`, in the manners of several versions:
///   After CSE (cse) ('func.func' operation: @f) //----- //
///   After CSEPass Failed: cse{option=1} //----- //
Dump readHeader(StringRef header) {
  Dump dump;
  header = header.rsplit(" //-----").first;
  const auto [title, scope] = header.split(" ('");
  const auto [moment, names] = title.split(' ');
  StringRef className =
      names.take_until([](char c) { return c == '(' || c == '{'; }).split(": ").first.rtrim();
  StringRef argument = names.drop_front(className.size()).ltrim(": (");
  if (className.consume_back(" Failed"))
    dump.moment = Dump::Moment::Failed;
  else if (moment == "Before")
    dump.moment = Dump::Moment::Before;
  dump.pass = nameLength(argument) > 0 ? argument.take_front(nameLength(argument)) : className;
  dump.options = argument.split('{').second.rsplit('}').first;
  if (scope.contains('@'))
    dump.options +=
        (dump.options.empty() ? "on " : ", on ") + scope.substr(scope.find('@')).rtrim(')').str();
  return dump;
}

/// A log from a terminal has colours in its messages, and the last can end on the next line.
std::string withoutColours(StringRef line) {
  std::string plain;
  while (!line.empty()) {
    const auto [before, rest] = line.split("\x1b[");
    plain += before;
    line = rest.ltrim("0123456789;").substr(1);
  }
  return plain;
}

bool readDump(Dump dump, StringRef &text, int &line, DumpListener &listener) {
  const std::size_t before = text.size();
  dump.scope = Scope::read(text, line);
  dump.bytes = before - text.size();
  return listener.onDump(std::move(dump));
}

struct File {
  fs::path path;
  std::string pass;
  std::size_t depth = 0;
  /// `module/func_f/3_4_cse.mlir` is dump 4 of the function, made after dump 3 of the module, so it
  /// sorts as `module/3/func_f/4`.
  std::string order;
};

File describe(const fs::path &path, const fs::path &folder) {
  const fs::path relative = path.lexically_relative(folder);
  const std::string stem = path.stem();
  StringRef name = stem;
  std::vector<std::string> counts;
  for (unsigned count = 0; !name.split('_').first.getAsInteger(10, count);
       name = name.split('_').second)
    counts.push_back(std::to_string(count));
  File file{path, name.str(), std::max<std::size_t>(counts.size(), 1) - 1};
  fs::path above = relative.parent_path();
  for (const std::string &count : llvm::reverse(counts)) {
    file.order.insert(0, "/" + above.filename().string() + "/" + count);
    above = above.parent_path();
  }
  if (counts.empty())
    file.order = relative;
  return file;
}

} // namespace

int countDumps(StringRef text) {
  constexpr std::size_t mostMessages = 1U << 20U;
  int count = 0;
  for (std::size_t at = 0; count < 2; ++at) {
    at = (count == 0 ? text.take_front(mostMessages) : text).find(dumpHeader, at);
    if (at == StringRef::npos)
      break;
    count += withoutColours(text.slice(text.rfind('\n', at) + 1, at)).empty() ? 1 : 0;
  }
  return count;
}

void readLog(StringRef text, DumpListener &listener) {
  for (int line = 1; !text.empty();) {
    const int number = line++;
    const std::string plain = withoutColours(takeLine(text));
    StringRef taken = plain;
    if (!taken.consume_front(dumpHeader)) {
      listener.onOther(taken, number);
      continue;
    }
    Dump dump = readHeader(taken);
    dump.line = number;
    if (!readDump(std::move(dump), text, line, listener))
      return;
  }
}

Result<Done> readFolder(const std::string &folder, DumpFiles &files, DumpListener &listener) {
  std::error_code error;
  std::vector<File> found;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (entry->path().extension() == ".mlir" && entry->is_regular_file(error))
      found.push_back(describe(entry->path(), folder));
  if (error)
    return Error{"cannot read " + folder + ": " + error.message()};
  std::ranges::stable_sort(found, [](const File &left, const File &right) {
    return StringRef(left.order).compare_numeric(right.order) < 0;
  });
  for (const File &file : found) {
    auto buffer = llvm::MemoryBuffer::getFile(file.path.string());
    if (!buffer)
      return Error{"cannot read " + file.path.string() + ": " + buffer.getError().message()};
    StringRef text = files.emplace_back(std::move(*buffer))->getBuffer();
    Dump dump =
        text.consume_front(dumpHeader) ? readHeader(takeLine(text)) : Dump{.pass = file.pass};
    dump.depth = file.depth;
    if (int uncounted = 0; !readDump(std::move(dump), text, uncounted, listener))
      break;
  }
  return Done{};
}

} // namespace bufscope
