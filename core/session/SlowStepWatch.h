// While an analysis is slow, finds the alias chain that it is most likely stuck on.
#pragma once

#include "core/session/Latest.h"
#include "core/session/Session.h"

namespace bufscope {

class SlowStepWatch {
public:
  using Listener = std::function<void(StepId, const AliasChain &)>;

  /// `listener` is called at most once for a step, while that step still runs.
  SlowStepWatch(Session &session, Listener listener);

private:
  void look();

  Session &session;
  Listener listener;
  QTimer patience;
  Latest search;
};

} // namespace bufscope
