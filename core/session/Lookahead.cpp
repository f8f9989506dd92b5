#include "core/session/Lookahead.h"

namespace bufscope {

Lookahead::Lookahead(Session &session) : session(session) {
  QObject::connect(&session, &Session::stepChanged, &connections, [this](StepId id) {
    const Run &run = this->session.run();
    const Step &step = run.steps[id];
    if (crashedOn.lock() == this->session.source() || step.status != Status::Ok)
      return;
    if (step.role == StepRole::OneShot && !run.tool)
      ask(PrepareQuery{id});
    else if (step.isMilestone && !run.stepsWith(StepRole::OneShot).empty())
      ask(CausesQuery{id});
  });
}

template <class Question> void Lookahead::ask(const Question &question) {
  asking.run(
      [facts = session.facts(), question] {
        const auto answer = facts.get(question);
        return !answer && answer.error().kind == Error::Kind::Crashed;
      },
      [this, source = session.source()](bool hasCrashed) {
        if (hasCrashed)
          crashedOn = source;
      });
}

} // namespace bufscope
