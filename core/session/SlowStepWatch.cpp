#include "core/session/SlowStepWatch.h"

namespace bufscope {
namespace {

constexpr int patienceMs = 700;

} // namespace

SlowStepWatch::SlowStepWatch(Session &session, Listener listener)
    : session(session), listener(std::move(listener)) {
  patience.setSingleShot(true);
  QObject::connect(&session, &Session::stepChanged, &patience, [this] {
    search.cancel();
    patience.start(patienceMs);
  });
  QObject::connect(&patience, &QTimer::timeout, &patience, [this] { look(); });
}

void SlowStepWatch::look() {
  const StepId step = session.runningStep();
  if (!step || session.run().steps[step].role == StepRole::Other)
    return;
  search.run(
      [facts = session.facts(), step] { return facts.get(ChainQuery{facts.step(step).before}); },
      [this, step](const Result<Shared<AliasChain>> &chain) {
        if (chain && (*chain)->isNotable() && session.runningStep() == step)
          listener(step, **chain);
      });
}

} // namespace bufscope
