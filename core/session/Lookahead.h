// Asks early for what findings will need, while the passes that follow leave a core idle.
#pragma once

#include "core/session/Latest.h"
#include "core/session/Session.h"

namespace bufscope {

class Lookahead {
public:
  explicit Lookahead(Session &session);

private:
  template <class Question> void ask(const Question &question);

  Session &session;
  QObject connections;
  /// A question that crashes the worker has the run start again, and must not be asked for ever.
  std::weak_ptr<const Source> crashedOn;
  Latest asking;
};

} // namespace bufscope
