// bufscope save and bufscope notes: write a saved investigation, and read what one says.
#include "app/commands/Notes.h"

#include "core/export/Files.h"
#include "core/export/Json.h"
#include "core/investigation/Opening.h"
#include "core/investigation/Spots.h"

namespace bufscope {
namespace {

Result<Done> checkOptions(const QCommandLineParser &options) {
  if (!options.value("output").endsWith(investigationSuffix))
    return Error{"say where to save it, with -o NAME.bufscope"};
  return Done{};
}

/// `what` is `%NAME`, or a line of the source.
Result<Spot> findSpot(const Invocation &call, const QString &what) {
  const Step &step = call.facts.step(call.step ? call.step : StepId(0));
  BUFSCOPE_TRY(listing, call.facts.get(ListingQuery{.state = step.after}));
  auto isWanted = [&](OpId op) {
    return call.function.empty() || listing->functionName(op) == call.function;
  };
  const std::string name = what.toStdString();
  for (const ValueId id : listing->values.ids())
    if (const ValueInfo &value = listing->values[id]; value.name == name && isWanted(value.owner))
      return spotOf(step, /*isInput=*/false, listing.get(), value.owner, id);
  const int line = what.toInt();
  auto isShaped = [&](ValueId id) { return !listing->values[id].type.empty(); };
  // Passes give a line to many ops, of which the constants matter least.
  for (const bool takesAny : {false, true})
    for (const OpId op : listing->ops.ids())
      if (line > 0 && listing->ops[op].pos.line == line && isWanted(op) &&
          (takesAny || std::ranges::any_of(listing->ops[op].results, isShaped)))
        return spotOf(step, /*isInput=*/false, listing.get(), op);
  return Error{(line > 0 ? "there is no op from line " : "there is no value ") + name +
               " after step " + std::to_string(step.id.toInt())};
}

Result<std::string> save(const Invocation &call) {
  Notebook notebook = call.input.notebook.value_or(Notebook());
  if (call.step)
    notebook.place = spotOf(call.facts.step(call.step));
  for (const QString &given : call.options.values("bookmark")) {
    BUFSCOPE_TRY(spot, findSpot(call, given.section('=', 0, 0)));
    notebook.bookmarks.push_back({spot, given.section('=', 1).toStdString()});
    notebook.place = spot;
  }
  for (const QString &note : call.options.values("note"))
    notebook.notes += (notebook.notes.empty() ? "" : "\n") + note.toStdString();
  const Source &source = call.facts.source();
  BUFSCOPE_TRY(made, investigationOf(source, call.input.options, notebook, call.facts.run()));
  // An investigation may be added to in place, since it loses nothing by that.
  BUFSCOPE_TRY(written, writeFile(call.options.value("output"), investigationBytes(made),
                                  call.input.notebook ? QString() : source.path()));
  if (const std::string warning = leftOutText(call.input.options); !warning.empty())
    printTo(stderr, "bufscope: " + warning + "\n");
  return call.json ? jsonText(runJson(call.facts)) : std::string();
}

Result<std::string> printNotes(const Invocation &call) {
  if (!call.input.notebook)
    return Error{call.facts.source().name().toStdString() +
                 " is not a saved investigation; make one with 'bufscope save'"};
  const Notebook &notebook = *call.input.notebook;
  if (call.json) {
    QJsonObject document = runJson(call.facts);
    document["notebook"] = notebookJson(notebook);
    return jsonText(document);
  }
  std::string text = notebook.notes.empty() ? "" : notebook.notes + "\n\n";
  text += "Pipeline: " + call.facts.run().pipeline.text() + "\n";
  if (notebook.place)
    text += "Place: " + spotText(*notebook.place) + "\n";
  for (const Bookmark &bookmark : notebook.bookmarks)
    text += "Bookmark: " + spotText(bookmark.place) + (bookmark.note.empty() ? "" : ": ") +
            bookmark.note + "\n";
  return text;
}

} // namespace

Command saveCommand() {
  return {"save",
          "Save source, pipeline, bookmarks and notes as one file for a colleague.",
          {{{"o", "output"}, "The file to write, whose name ends in .bufscope.", "OUT"},
           {"bookmark",
            "Mark a value or a source line after --step, such as '%acc=too early'. May be "
            "repeated.",
            "WHAT[=NOTE]"},
           {"note", "Add a line to the notes. May be repeated.", "TEXT"}},
          save,
          /*reportsFaults=*/false,
          checkOptions,
          /*takesTwoFiles=*/false,
          /*mayRewriteInput=*/true};
}

Command notesCommand() {
  return {
      "notes", "Print the notes, pipeline and bookmarks of a saved investigation.", {}, printNotes};
}

} // namespace bufscope
