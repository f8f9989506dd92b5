#include "core/investigation/Opening.h"

#include "core/session/Inputs.h"

#include <QFileInfo>

namespace bufscope {
namespace {

Result<OpenedInput> openSaved(std::string_view bytes, const QString &path,
                              const RunOptions &given) {
  const std::string name = path.isEmpty() ? "<stdin>" : path.toStdString();
  const Result<Investigation> saved = parseInvestigation(bytes);
  if (!saved)
    return Error{name + " " + saved.error().message};
  return unpack(*saved, path, given);
}

} // namespace

Result<OpenedInput> openInput(const QString &path, const RunOptions &given) {
  // A `Source` would refuse the bytecode inside, but has the words for a file that is too large.
  if (QFile file(path); path != "-" && QFileInfo(path).isFile() &&
                        file.size() <= Source::largestFile && file.open(QIODevice::ReadOnly) &&
                        (path.endsWith(investigationSuffix) ||
                         file.peek(investigationMagic.size()) == investigationMagic.data())) {
    // Not mapped, since a file that shrinks meanwhile would end the process.
    const QByteArray bytes = file.readAll();
    return openSaved({bytes.begin(), bytes.end()}, path, given);
  }
  BUFSCOPE_TRY(source, readInput(path));
  if (source->bytes().starts_with(investigationMagic))
    return openSaved(source->bytes(), source->path(), given);
  return OpenedInput{source, given};
}

Result<OpenedInput> unpack(const Investigation &saved, const QString &path, RunOptions given) {
  BUFSCOPE_TRY(source, path.isEmpty() ? Source::fromBytes(
                                            QByteArrayView(saved.source).toByteArray(), "<stdin>")
                                      : Source().movedTo(path)->edited(saved.source));
  if (PipelineWish &wish = given.wish; !wish.pipeline && wish.preset.empty()) {
    wish.pipeline = saved.pipeline;
    wish.preset = saved.preset;
    wish.cameFromFile = true;
    if (wish.everyPass && wish.pipeline && wish.pipeline->has(wholeIreeCompile) &&
        !wish.pipeline->has(everyIreePass))
      wish.pipeline->stages.push_back({.name = std::string(everyIreePass)});
  }
  if (!given.chunk && std::cmp_less(saved.chunk, source->chunks().size()))
    given.chunk = saved.chunk;
  given.allowUnregisteredDialects |= saved.allowUnregisteredDialects;
  return OpenedInput{source, std::move(given), saved.notebook};
}

Investigation investigationOf(const Source &source, const RunOptions &options, Notebook notebook) {
  return {.pipeline = options.wish.pipeline,
          .preset = options.wish.preset,
          .chunk = options.chunk.value_or(0),
          .allowUnregisteredDialects = options.allowUnregisteredDialects,
          .notebook = std::move(notebook),
          .source = source.bytes()};
}

Result<Investigation> investigationOf(const Source &source, const RunOptions &options,
                                      Notebook notebook, const Run &run) {
  if (QFileInfo(source.name()).isDir())
    return Error{"a folder of dumps cannot be saved as an investigation, which holds one source; "
                 "a log of dumps can"};
  Investigation made = investigationOf(source, options, std::move(notebook));
  if (!run.pipeline.stages.empty())
    made.pipeline = run.pipeline;
  // An IREE preset also stands for the target's flags.
  if (made.preset.empty())
    made.preset = run.preset;
  return made;
}

std::string leftOutText(const RunOptions &options) {
  if (options.tool.empty() && options.toolArguments.empty() && options.plugins.dialects.empty() &&
      options.plugins.passes.empty())
    return {};
  return "An investigation never names a tool, its flags or a plugin, so whoever opens it must "
         "choose the same ones as you.";
}

} // namespace bufscope
