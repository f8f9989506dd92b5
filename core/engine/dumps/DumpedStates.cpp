#include "core/engine/dumps/DumpedStates.h"

#include "core/engine/Foreign.h"
#include "core/engine/dumps/TextListing.h"
#include "core/engine/ir/Diagnostics.h"
#include "core/engine/ir/Printer.h"
#include "core/engine/load/Loader.h"
#include "core/engine/memory/Lifetimes.h"

namespace bufscope {
namespace {

constexpr std::size_t recentCount = 4;

struct EmbeddedDump : ParsedDump {
  SourceTable source;
  std::unique_ptr<State> parsed;

  const State &state() const override { return *parsed; }
  Result<Listing> list(const ListingQuery &query) const override {
    return printListing(*parsed, query);
  }
};

template <class T> Answer asAnswer(Result<T> result) {
  return result ? Answer(std::move(*result)) : Answer(result.error());
}

} // namespace

DumpParser embeddedDumpParser(mlir::MLIRContext &context) {
  return [&context](StateId id, const Scope::Text &text) -> std::unique_ptr<ParsedDump> {
    auto dump = std::make_unique<EmbeddedDump>();
    const DiagnosticCapture ignored(dump->source);
    Loaded loaded =
        load(context, {text.text, "dump"}, {.name = "dump", .end = text.text.size()}, dump->source);
    if (!loaded.root)
      return nullptr;
    for (SourceEntry &entry : dump->source.entries)
      if (entry.pos) {
        const SourcePos origin = text.origins.at(entry.pos.line - 1);
        entry.pos = origin.line > 0 ? SourcePos{origin.line, origin.column + entry.pos.column}
                                    : SourcePos();
      }
    dump->parsed = std::make_unique<State>(id, std::make_shared<OwnedOp>(std::move(loaded.root)),
                                           dump->source);
    return dump;
  };
}

StateId DumpedStates::add(ScopePtr root) {
  const std::scoped_lock lock(mutex);
  return roots.emplace(history.reserve(), std::move(root)).first->first;
}

void DumpedStates::catchUp() {
  const std::scoped_lock lock(mutex);
  roots.erase(roots.lower_bound(history.nextState()), roots.end());
  recent.clear();
}

StateId DumpedStates::subjectOf(const Query &query) const {
  return std::visit(
      [this](const auto &typed) {
        if constexpr (requires { typed.state; })
          return typed.state;
        else if constexpr (requires { typed.step; })
          return history.step(typed.step).after;
        else
          return StateId();
      },
      query);
}

std::shared_ptr<const DumpedStates::Read> DumpedStates::read(StateId id) {
  std::unique_lock lock(mutex);
  const auto root = roots.find(id);
  if (root == roots.end())
    return nullptr;
  auto known = llvm::find_if(recent, [&](const auto &entry) { return entry.first == id; });
  if (known == recent.end()) {
    recent.emplace_front(id, std::async(std::launch::deferred, [this, id, scope = root->second] {
                           Scope::Text text = scope->render();
                           auto made = std::make_shared<Read>(parser(id, text));
                           if (!made->parsed)
                             made->text = listText(id, std::move(text));
                           return std::shared_ptr<const Read>(std::move(made));
                         }));
    recent.resize(std::min(recent.size(), recentCount));
    known = recent.begin();
  }
  const auto outcome = known->second;
  lock.unlock();
  return outcome.get();
}

Allocations DumpedStates::allocationsIn(const Read &read) {
  return read.parsed ? listAllocations(read.parsed->state()) : allocationsInText(read.text);
}

std::optional<Answer> DumpedStates::answer(const Query &query) {
  const std::shared_ptr<const Read> dump = read(subjectOf(query));
  if (!dump)
    return std::nullopt;
  const Overloaded find{
      [&](const ListingQuery &wanted) {
        Result<Listing> listing = dump->parsed ? dump->parsed->list(wanted) : dump->text;
        if (listing)
          keyByText(*listing);
        return asAnswer(std::move(listing));
      },
      [&](const AllocationsQuery &) -> Answer { return allocationsIn(*dump); },
      [&](const CausesQuery &wanted) -> Answer {
        Causes causes;
        for (Allocation &allocation : allocationsIn(*dump).items)
          causes.items.push_back({std::move(allocation), wanted.step, because::Unknown{}});
        return causes;
      },
      [&](const MemoryQuery &wanted) -> Answer {
        if (!dump->parsed)
          return Error{"MLIR 22 cannot parse this dump, so there is only its text; lifetimes need "
                       "a rerun from the input"};
        MemoryFacts facts = readMemory(dump->parsed->state(), history.steps(), wanted.inFull);
        foreign::addMemory(dump->parsed->state(), wanted.inFull, facts);
        return facts;
      },
      [](const ContractsQuery &) -> Answer { return Contracts(); },
      [](const auto &) -> Answer {
        return Error{
            "this step is only a dump, in which values cannot be followed from pass to pass"};
      }};
  return std::visit(find, query);
}

} // namespace bufscope
