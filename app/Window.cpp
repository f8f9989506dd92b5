#include "app/Window.h"

#include "core/session/Presets.h"
#include "views/window/MainWindow.h"
#include "views/window/Rescue.h"

#include <QApplication>

namespace bufscope {
namespace {

Result<Exit> runWindow(char **argv, const QCommandLineParser &parser) {
  const QStringList files = parser.positionalArguments();
  if (files.size() > 1)
    return Error{"there is no command '" + files.front().toStdString() +
                 "'; see 'bufscope --help'"};
  BUFSCOPE_TRY(options, readRunOptions(parser));
  BUFSCOPE_TRY(presets, loadPresets());
  // Qt would abort.
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    return Error{"there is no display for the window; the commands in 'bufscope --help' need none"};

  int programOnly = 1;
  const QApplication application(programOnly, argv);
  MainWindow window(std::move(presets));
  const Rescue rescue(window, Rescue::usualFolder());
  if (!files.isEmpty())
    window.document().open(files.front(), options);
  window.show();
  QApplication::exec();
  return Exit::Done;
}

} // namespace

Exit openWindow(char **argv, const QStringList &arguments, const std::string &commandList) {
  QCommandLineParser parser;
  parser.setApplicationDescription(
      "A debugger for MLIR bufferization. With no command, it opens its window.");
  parser.addPositionalArgument(
      "[COMMAND] [FILE]",
      "FILE is MLIR text or bytecode, a saved investigation, or - for standard input.");
  parser.addOptions(runOptions());
  parser.addOptions({{{"h", "help"}, "Show this help."}, {"version", "Show the version."}});
  const bool parsed = parser.parse(QStringList("bufscope") + arguments);
  if (parsed && (parser.isSet("help") || parser.isSet("version"))) {
    int programOnly = 1;
    const QCoreApplication forItsName(programOnly, argv);
    printTo(stdout, parser.isSet("help") ? parser.helpText().toStdString() + commandList
                                         : "bufscope " BUFSCOPE_VERSION "\n");
    return Exit::Done;
  }
  const Result<Exit> status =
      parsed ? runWindow(argv, parser)
             : Error{parser.errorText().toStdString() + " See 'bufscope --help'."};
  if (!status)
    printTo(stderr, "bufscope: error: " + status.error().message + "\n");
  return status ? *status : Exit::BadInput;
}

} // namespace bufscope
