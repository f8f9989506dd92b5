#include "core/session/Source.h"

#include "core/session/Large.h"

#include <QBuffer>
#include <QFileInfo>

#include <sys/mman.h>
#include <unistd.h>

namespace bufscope {
namespace {

constexpr std::size_t longestShownLine = 20'000;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::string firstSymbol(std::string_view line) {
  const std::size_t at = line.find('@');
  if (at == std::string_view::npos)
    return {};
  return std::string(line.substr(at, line.find_first_of(" (:{", at) - at));
}

Error tooLarge(const QString &name) {
  return {name.toStdString() + " is larger than 4 GiB, which is bufscope's limit"};
}

Result<std::shared_ptr<const Source>> withCode(Result<std::shared_ptr<const Source>> source) {
  if (source && std::ranges::none_of((*source)->chunks(), &Chunk::hasCode))
    return Error{
        (*source)->name().toStdString() +
        ((*source)->bytes().empty() ? " is empty" : " has no IR, only comments or blank lines")};
  return source;
}

} // namespace

Result<std::shared_ptr<const Source>> Source::read(const QString &path) {
  const bool isStandardInput = path == "-";
  QFile file(path);
  if (QFileInfo(path).isDir() && !isStandardInput)
    return Error{path.toStdString() + " is a folder, not a file"};
  if (!(isStandardInput ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
    return Error{"cannot open " + path.toStdString() + ": " + file.errorString().toStdString()};
  if (file.size() > largestFile)
    return tooLarge(path);
  return withCode(isStandardInput ? copyOf(file, {}, "<stdin>") : copyOf(file, path, path));
}

Result<std::shared_ptr<const Source>> Source::fromBytes(const QByteArray &bytes,
                                                        const QString &name) {
  QBuffer buffer;
  buffer.setData(bytes);
  buffer.open(QIODevice::ReadOnly);
  return withCode(copyOf(buffer, {}, name));
}

Result<std::shared_ptr<const Source>> Source::edited(std::string_view bytes) const {
  QBuffer buffer;
  buffer.setData(QByteArray::fromRawData(bytes.begin(), std::ssize(bytes)));
  buffer.open(QIODevice::ReadOnly);
  return copyOf(buffer, filePath, displayName);
}

std::shared_ptr<const Source> Source::movedTo(const QString &path) const {
  auto moved = std::make_shared<Source>(*this);
  moved->filePath = moved->displayName = path;
  return moved;
}

Result<std::shared_ptr<const Source>> Source::copyOf(QIODevice &from, const QString &path,
                                                     const QString &name) {
  auto source = std::make_shared<Source>();
  source->filePath = path;
  source->displayName = name;
  source->stored = makeLarge<Stored>();
  QFile &memory = source->stored->memory;
  auto failure = [&](const QIODevice &device) {
    return Error{"cannot read " + name.toStdString() + ": " + device.errorString().toStdString()};
  };
  if (!memory.open(memfd_create("bufscope-source", MFD_CLOEXEC),
                   QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle))
    return failure(memory);
  QByteArray block(qsizetype{1} << 20U, Qt::Uninitialized);
  for (qint64 size = 0; (size = from.read(block.data(), block.size())) != 0;) {
    if (size < 0 || memory.write(block.data(), size) != size)
      return failure(size < 0 ? from : memory);
    if (memory.pos() > largestFile)
      return tooLarge(name);
  }
  if (memory.size() > 0) {
    const uchar *mapped = memory.map(0, memory.size());
    if (!mapped)
      return failure(memory);
    source->content = {reinterpret_cast<const char *>(mapped),
                       static_cast<std::size_t>(memory.size())};
  }
  BUFSCOPE_TRY(indexed, source->index());
  return std::shared_ptr<const Source>(std::move(source));
}

bool Source::isBytecode() const { return content.starts_with("ML\xEFR"); }

Result<Done> Source::index() {
  const std::string name = displayName.toStdString();
  if (isBytecode()) {
    parts.push_back({.end = content.size(), .hasCode = true});
    return Done{};
  }
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    return Error{name + " is UTF-16 text; save it as UTF-8"};
  if (const std::size_t at = content.substr(0, 4096).find('\0'); at != std::string_view::npos)
    return Error{name + " is neither MLIR text nor MLIR bytecode: it has a NUL byte at offset " +
                 std::to_string(at)};
  if (const std::string_view start = content.substr(0, 4096);
      start.find('\n') == std::string_view::npos && start.find('\r') < start.size() - 1)
    return Error{name + " has bare CR line ends; save it with LF or CRLF"};

  std::string shown;
  std::size_t at = content.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
  parts.push_back({.begin = at, .end = at});
  for (int number = 1; at < content.size(); ++number) {
    const std::size_t end = std::min(content.find('\n', at), content.size());
    const std::string_view line = content.substr(at, std::min(end - at, longestShownLine));
    shown.append(line).append(line.size() < end - at ? "...\n" : "\n");
    at = std::min(end + 1, content.size());
    const std::string_view code = trimmed(line);
    if (code == "// -----") {
      parts.push_back({.begin = at, .end = at, .linesBefore = number});
      continue;
    }
    Chunk &chunk = parts.back();
    chunk.end = at;
    ++chunk.lineCount;
    if (code.empty() || code.starts_with("//"))
      continue;
    chunk.hasCode = true;
    if (chunk.title.empty())
      chunk.title = firstSymbol(code);
  }
  stored->shownLines = Lines(std::move(shown));
  return Done{};
}

int Source::defaultChunk(std::string_view function) const {
  const std::string definition = "@" + std::string(function) + "(";
  auto found = std::ranges::find_if(parts, [&](const Chunk &chunk) {
    return !function.empty() &&
           content.substr(chunk.begin, chunk.end - chunk.begin).find(definition) !=
               std::string_view::npos;
  });
  if (found == parts.end())
    found = std::ranges::find_if(parts, &Chunk::hasCode);
  return found == parts.end() ? 0 : static_cast<int>(found - parts.begin());
}

Input Source::input(int chunk) const {
  const Chunk &part = parts.at(chunk);
  return {.path = "/proc/" + std::to_string(getpid()) + "/fd/" +
                  std::to_string(stored->memory.handle()),
          .name = displayName.toStdString(),
          .begin = part.begin,
          .end = part.end,
          .linesBefore = part.linesBefore};
}

} // namespace bufscope
