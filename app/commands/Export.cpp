// bufscope export: annotated IR, reports, JSON, graphs and reproducers.
#include "core/export/Export.h"

#include "app/commands/Commands.h"
#include "core/export/Files.h"
#include "core/export/Json.h"

#include <QFileInfo>

namespace bufscope {
namespace {

Result<Format> formatOf(const QCommandLineParser &options) {
  if (options.isSet("format"))
    return parseFormat(options.value("format").toStdString());
  const QString suffix = QFileInfo(options.value("output")).suffix().toLower();
  if (Result<Format> bySuffix = parseFormat(suffix.toStdString()))
    return bySuffix;
  if (!suffix.isEmpty() && suffix != "txt")
    return Error{"no format ends in ." + suffix.toStdString() + "; choose one with --format"};
  return options.isSet("json") && !options.isSet("output") ? Format::Json : Format::Mlir;
}

Result<Done> checkFormat(const QCommandLineParser &options) {
  BUFSCOPE_TRY(format, formatOf(options));
  return Done{};
}

Result<std::string> writeExport(const Invocation &call) {
  BUFSCOPE_TRY(format, formatOf(call.options));
  BUFSCOPE_TRY(decision, readIndex(call.options, "decision"));
  BUFSCOPE_TRY(subject, parseSubject(call.options.value("picture").toStdString()));
  BUFSCOPE_TRY(memory, readMemoryOptions(call.options));
  const ExportRequest request{
      .format = format,
      .step = call.step,
      .function = call.function,
      .style = call.options.isSet("attributes") ? AnnotationStyle::Attributes
                                                : AnnotationStyle::Comments,
      .subject = subject,
      .aliasView = {.decision = decision ? DecisionId(*decision) : DecisionId(),
                    .wholeFunction = call.options.isSet("whole")},
      .memory = memory};
  BUFSCOPE_TRY(bytes, exportBytes(call.facts, request));
  const QString output = call.options.value("output");
  if (output.isEmpty() || isStandardOutput(output))
    return std::move(bytes);
  BUFSCOPE_TRY(written, writeFile(output, bytes, call.facts.source().path()));
  return call.json ? jsonText(runJson(call.facts)) : std::string();
}

} // namespace

Command exportCommand() {
  return {"export",
          "Write annotated IR, a report, JSON, a picture, lifetimes or a reproducer.",
          memoryOptions() +
              QList<QCommandLineOption>{
                  {"picture", "aliases (the default), reuse, liveness, timeline, arena or steps.",
                   "WHAT", "aliases"},
                  {"format",
                   "mlir, json, html, dot, svg, png, csv or reproducer. The default follows OUT's "
                   "ending.",
                   "FORMAT"},
                  {{"o", "output"}, "The file to write. The default is standard output.", "OUT"},
                  {"attributes", "Annotate with attributes instead of comments."},
                  {"decision", "Centre the alias graph on this decision.", "N"},
                  {"whole", "Draw the whole function, folded."}},
          writeExport,
          /*reportsFaults=*/false,
          checkFormat};
}

} // namespace bufscope
