#include "views/findings/ContractsPanel.h"

#include "core/explain/Sentences.h"
#include "core/explain/Words.h"

namespace bufscope {

ContractsPanel::ContractsPanel(Session &session, Selection &selection)
    : TablePanel(session, selection, tr("Contracts"),
                 {tr("Function"), tr("Value"), tr("Contract")}) {}

void ContractsPanel::reset() {
  showMessage(tr("The passes are still running."));
  isAsked = false;
  asking.cancel();
}

Result<ContractsPanel::Table> ContractsPanel::tabulate(const Facts &facts) {
  BUFSCOPE_TRY(contracts, facts.get(ContractsQuery{facts.run().findingsStep()}));
  Table table;
  for (const Contracts::Function &contract : contracts->functions) {
    auto add = [&](const std::string &name, const Ref &at, const Prose &terms,
                   const std::string &type, bool isWritten) {
      table.rows.push_back({{contract.function.label, name, terms.plain()},
                            isWritten ? Row::Tone::Caution : Row::Tone::Plain});
      table.entries.push_back({at ? at : contract.function,
                               say(name, " of ", contract.function, ": ", terms, "."), type,
                               isWritten});
    };
    for (const Contracts::Argument &argument : contract.arguments)
      add(argument.value.label, argument.value, describe(argument), argument.bufferType,
          argument.access.written);
    for (const Contracts::Returned &result : contract.results)
      add("result #" + std::to_string(result.index), result.buffer, describe(result), result.type,
          false);
  }
  return table;
}

void ContractsPanel::refresh() {
  if (session().isRunning() || run().steps.empty() || std::exchange(isAsked, true))
    return;
  asking.run([facts = session().facts()] { return tabulate(facts); },
             [this](Result<Table> table) {
               if (!table) {
                 retryLater(table.error(), [this] { isAsked = false; });
                 return showMessage(qt(table.error().message));
               }
               entries = std::move(table->entries);
               setRows(std::move(table->rows));
             });
}

void ContractsPanel::describeRow(std::size_t row) {
  details().paragraph(entries[row].text);
  details().aside(qt(entries[row].type));
}

QString ContractsPanel::summarize(const std::vector<std::size_t> &rows) const {
  const auto written =
      std::ranges::count_if(rows, [&](std::size_t row) { return entries[row].isWritten; });
  return qt(counted(written, "argument is written", "arguments are written"));
}

} // namespace bufscope
