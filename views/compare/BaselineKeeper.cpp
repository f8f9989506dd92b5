#include "views/compare/BaselineKeeper.h"

#include "core/compare/Baseline.h"
#include "core/export/Files.h"
#include "core/investigation/Opening.h"

namespace bufscope {
namespace {

Result<Shared<Snapshot>> snapshotOf(const Facts &facts, const MemoryOptions &memory) {
  BUFSCOPE_TRY(surveyed, survey(facts, {.memory = memory}));
  // A copy, which lets go of the listing and the report.
  return std::make_shared<const Snapshot>(*surveyed);
}

} // namespace

BaselineKeeper::~BaselineKeeper() {
  if (runs)
    runs->cancel();
}

void BaselineKeeper::cancel() {
  making.cancel();
  if (runs)
    std::exchange(runs, nullptr)->cancel();
  Q_EMIT changed();
}

void BaselineKeeper::make(Maker maker) {
  cancel();
  runs = SideRuns::make(session.presets());
  making.run([maker = std::move(maker), runs = runs] { return maker(*runs); },
             [this](const Result<Shared<Snapshot>> &made) {
               if (made)
                 kept = *made;
               cancel();
               if (!made)
                 Q_EMIT failed(QString::fromStdString(made.error().message));
             });
  Q_EMIT changed();
}

void BaselineKeeper::pin(const MemoryOptions &memory) {
  make([facts = session.facts(), memory](SideRuns &) {
    return facts.unlessCancelled(snapshotOf(facts, memory));
  });
}

void BaselineKeeper::read(const QString &path, const MemoryOptions &memory) {
  RunOptions options = session.options();
  options.chunk.reset();
  if (path.endsWith(investigationSuffix))
    options.wish = {};
  make([path, options, memory](SideRuns &runs) -> Result<Shared<Snapshot>> {
    BUFSCOPE_TRY(input, openInput(path, options));
    const Shared<Source> &source = input.source;
    if (looksLikeBaseline(*source))
      return readBaseline(*source);
    BUFSCOPE_TRY(facts, runs.run(source, input.options));
    return snapshotOf(*facts, memory);
  });
}

void BaselineKeeper::runWith(const PipelineWish &wish, const MemoryOptions &memory) {
  RunOptions options = session.options();
  options.wish = wish;
  make([source = session.source(), options, memory](SideRuns &runs) -> Result<Shared<Snapshot>> {
    BUFSCOPE_TRY(facts, runs.run(source, options));
    return snapshotOf(*facts, memory);
  });
}

void BaselineKeeper::save(const QString &path) {
  saving.run(
      [path, snapshot = kept, source = session.source()->path()] {
        return writeFile(path, baselineText(*snapshot), source);
      },
      [this, path](const Result<Done> &written) {
        if (written)
          Q_EMIT saved(path);
        else
          Q_EMIT failed(QString::fromStdString(written.error().message));
      });
}

} // namespace bufscope
