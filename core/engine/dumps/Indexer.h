// Turns dumps into steps. Only their text is scanned; the IR is parsed when a step is looked at.
#pragma once

#include "core/engine/dumps/DumpedStates.h"
#include "core/engine/dumps/Sources.h"
#include "core/engine/external/Journal.h"

namespace bufscope {

class Indexer : public DumpListener {
public:
  /// The steps go inside the open step of `journal`. If it has none yet, the first dump is step 0.
  Indexer(Journal &journal, DumpedStates &states)
      : journal(journal), states(states), outerDepth(journal.depth()) {}

  bool onDump(Dump dump) override;
  void onOther(llvm::StringRef text, int line) override;
  /// How the run that printed the dumps ended, as far as they tell.
  Result<Status> finish();

private:
  struct Fault {
    std::string pass;
    Status status = Status::Failed;
    std::vector<Diagnostic> diagnostics;
  };

  void start(Dump dump);
  void apply(const Dump &dump);
  Scope::Match locate(const Dump &dump);
  void begin(const Dump &dump);
  void publishState();
  void recordAlone(const Dump &dump);
  void recordWaiting();
  void recordFunctions(const std::vector<const Dump *> &dumps);
  void recordFault();
  void enterPhaseOf(const std::string &pass);

  Journal &journal;
  DumpedStates &states;
  std::size_t outerDepth;
  ScopePtr root;
  ScopePtr published;
  std::string phase;
  /// Passes run on several functions at once, so these are put in order before they become steps.
  std::vector<Dump> waiting;
  std::size_t waitingBytes = 0;
  /// For each pass, the ops of which those have a dump.
  std::map<std::string, std::set<ScopePath>> taken;
  std::vector<Diagnostic> messages;
  std::optional<Fault> fault;
  /// The pass of a "before" dump that no other dump has followed.
  std::string started;
  Status outcome = Status::Ok;
};

} // namespace bufscope
