#include "core/engine/dumps/Indexer.h"

#include "core/engine/Foreign.h"
#include "core/engine/external/Tool.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSet.h>

namespace bufscope {
namespace {

using llvm::StringRef;
using Moment = Dump::Moment;

constexpr std::size_t mostWaitingBytes = std::size_t{32} << 20U;
constexpr std::size_t mostMessages = 50;

std::string titleOf(const Dump &dump) {
  return dump.moment == Moment::Before ? "before " + dump.pass : dump.pass;
}

void addInnerNames(const Scope &scope, llvm::StringSet<> &names) {
  for (const Scope::Part &part : scope.parts)
    if (part.inner) {
      names.insert(part.inner->symbol);
      addInnerNames(*part.inner, names);
    }
}

bool tellsOfCrash(StringRef line) {
  return line.starts_with("Stack dump") || line.starts_with("PLEASE submit a bug report") ||
         line.starts_with("Please report issues to") || line.starts_with("LLVM ERROR") ||
         line.contains("Assertion `") || line.contains("Segmentation fault");
}

} // namespace

void Indexer::onOther(StringRef text, int line) {
  if (tellsOfCrash(text) && (!fault || fault->status != Status::Crashed))
    fault = {started.empty() ? "a pass after the last dump" : started,
             Status::Crashed,
             {{.message = "the pass crashed", .pos = {line, 1}}, {Severity::Note, text.str()}}};
  std::optional<Diagnostic> message = parseMessage(text, "");
  if (!message || messages.size() >= mostMessages ||
      message->message.starts_with("see current operation"))
    return;
  message->pos = {line, 1};
  messages.push_back(std::move(*message));
}

bool Indexer::onDump(Dump dump) {
  started = dump.moment == Moment::Before ? dump.pass : "";
  if (!dump.scope || dump.moment == Moment::Failed) {
    // The passes around the one that failed fail in their turn.
    if (!fault && dump.moment == Moment::Failed)
      fault = {dump.pass};
    else if (!fault)
      fault = {dump.pass,
               Status::Failed,
               {{.message = "the pass has a dump that is cut off", .pos = {dump.line, 1}}}};
    if (!root && dump.scope)
      start(std::move(dump));
    return true;
  }
  if (!root) {
    start(std::move(dump));
    return !journal.isStopped();
  }
  const std::optional<ScopePath> path =
      dump.scope->op.isFunction() && !dump.depth ? std::nullopt : root->locate(*dump.scope).path;
  const bool isTop =
      dump.depth ? dump.depth == 0 : (path ? path->empty() : dump.scope->op.name == "module");
  if (isTop) {
    recordWaiting();
    recordFault();
    dump.depth = 0;
    enterPhaseOf(dump.pass);
    recordAlone(dump);
  } else if (!dump.depth || (path && !path->empty()) ||
             (dump.depth == 1 && dump.scope->op.name != "module")) {
    // What is left out is of a module that a pass made for a compile of its own.
    waitingBytes += dump.bytes;
    waiting.push_back(std::move(dump));
    if (waitingBytes > mostWaitingBytes)
      recordWaiting();
  }
  return !journal.isStopped();
}

void Indexer::start(Dump dump) {
  root = dump.scope->op.isFunction() ? Scope::around(dump.scope) : dump.scope;
  if (journal.state()) {
    enterPhaseOf(dump.pass);
    begin(dump);
    publishState();
    journal.end(Status::Ok, {}, 0);
    return;
  }
  published = root;
  journal.start({.pass = dump.moment == Moment::Before ? titleOf(dump) : "after " + dump.pass,
                 .options = dump.options,
                 .fidelity = Fidelity::Dumped},
                states.add(root), root->totals);
}

void Indexer::apply(const Dump &dump) {
  const auto [path, isGuess] =
      dump.depth == 0 && !dump.scope->op.isFunction() ? Scope::Match{ScopePath()} : locate(dump);
  if (isGuess)
    messages.push_back({Severity::Warning,
                        "several functions are called @" + dump.scope->symbol.str() +
                            ", so this dump was placed by order and size; "
                            "--mlir-print-ir-module-scope leaves no doubt",
                        {dump.line, 1}});
  if (!path || root->at(*path).hash != dump.scope->hash)
    root = root->with(path, dump.scope);
}

Scope::Match Indexer::locate(const Dump &dump) {
  std::set<ScopePath> &ofPass = taken[titleOf(dump)];
  Scope::Match match = root->locate(*dump.scope, ofPass);
  if (match.path)
    ofPass.insert(*match.path);
  return match;
}

void Indexer::begin(const Dump &dump) {
  journal.begin(
      {.stage = 0, .pass = titleOf(dump), .options = dump.options, .fidelity = Fidelity::Dumped});
}

void Indexer::publishState() {
  if (std::exchange(published, root) != root)
    journal.moveTo(states.add(root), root->totals);
}

void Indexer::recordAlone(const Dump &dump) {
  apply(dump);
  if (dump.moment == Moment::Before && root == published)
    return;
  begin(dump);
  publishState();
  journal.end(Status::Ok, fault ? std::vector<Diagnostic>() : std::exchange(messages, {}), 0);
}

void Indexer::recordWaiting() {
  std::vector<const Dump *> functions;
  llvm::MapVector<const Scope *, std::vector<const Dump *>> nested;
  const ScopePtr before = root;
  llvm::StringSet<> innerNames;
  for (const Scope::Part &part : root->parts)
    if (part.inner && !waiting.empty())
      addInnerNames(*part.inner, innerNames);
  taken.clear();
  for (const Dump &dump : waiting) {
    const bool isPlain = dump.scope->op.isFunction() && !innerNames.contains(dump.scope->symbol);
    const std::optional<ScopePath> path = isPlain ? std::nullopt : locate(dump).path;
    if (dump.scope->op.isFunction() && (!path || path->size() == 1))
      functions.push_back(&dump);
    else
      nested[path && !path->empty() ? &before->at({path->front()}) : dump.scope.get()].push_back(
          &dump);
  }
  taken.clear();
  for (const auto &[scope, dumps] : nested) {
    begin(
        {.pass = scope->op.name.str() + (scope->symbol.empty() ? "" : " @" + scope->symbol.str())});
    for (const Dump *dump : dumps)
      recordAlone(*dump);
    journal.end(Status::Ok, {}, 0);
  }
  recordFunctions(functions);
  waiting.clear();
  waitingBytes = 0;
}

void Indexer::recordFunctions(const std::vector<const Dump *> &dumps) {
  // A dump joins the first run of its pass that comes after the last dump of its function.
  std::vector<std::vector<const Dump *>> passes;
  llvm::StringMap<std::size_t> next;
  for (const Dump *dump : dumps) {
    std::size_t &at = next[dump->scope->symbol];
    while (at < passes.size() &&
           (passes[at].front()->pass != dump->pass || passes[at].front()->moment != dump->moment))
      ++at;
    passes.resize(std::max(passes.size(), at + 1));
    passes[at++].push_back(dump);
  }
  for (const std::vector<const Dump *> &pass : passes) {
    std::vector<Step> shares;
    std::vector<ScopePtr> replaced;
    std::ranges::transform(pass, std::back_inserter(replaced), &Dump::scope);
    if (const ScopePtr next = root->withFunctions(replaced); next->hash != root->hash)
      root = next;
    for (const auto [dump, old] : llvm::zip(pass, replaced)) {
      shares.push_back({.function = dump->scope->symbol.str(),
                        .changed = !old || old->hash != dump->scope->hash,
                        .totalsBefore = old ? old->totals : Totals(),
                        .totalsAfter = dump->scope->totals});
    }
    if (pass.front()->moment == Moment::Before && root == published)
      continue;
    enterPhaseOf(pass.front()->pass);
    begin(*pass.front());
    publishState();
    for (Step &share : shares)
      journal.addShare(std::move(share));
    journal.end(Status::Ok, {}, 0);
  }
}

void Indexer::recordFault() {
  if (!fault)
    return;
  llvm::append_range(fault->diagnostics, std::exchange(messages, {}));
  begin({.pass = fault->pass});
  journal.end(fault->status, std::move(fault->diagnostics), 0);
  outcome = fault->status;
  fault.reset();
}

void Indexer::enterPhaseOf(const std::string &pass) {
  const std::string_view opened = foreign::phaseOpenedBy(pass, phase);
  if (opened.empty())
    return;
  if (journal.depth() > outerDepth)
    journal.end(Status::Ok, {}, 0);
  phase = opened;
  begin({.pass = phase});
}

Result<Status> Indexer::finish() {
  if (!root)
    return Error{"there is no whole dump of IR in it"};
  recordWaiting();
  if (const Diagnostic *error = firstError(messages); error && !fault)
    fault = {started.empty() ? "a pass after the last dump" : started};
  const Status last = fault ? fault->status : Status::Ok;
  recordFault();
  if (journal.depth() > outerDepth)
    journal.end(last, {}, 0);
  return outcome;
}

} // namespace bufscope
