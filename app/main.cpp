// bufscope: opens the window, or runs a subcommand.
#include "app/CommandRunner.h"
#include "app/Manual.h"
#include "app/Window.h"
#include "app/commands/Commands.h"
#include "app/commands/Notes.h"

#include <QGuiApplication>
#include <QRegularExpression>

namespace {

using namespace bufscope;

std::string commandList(const std::vector<Command> &commands) {
  QString text = "\nCommands, which need no display (see 'bufscope COMMAND --help'):\n";
  for (const Command &command : commands)
    text += "  " + command.name.leftJustified(11) + command.summary + "\n";
  return text.toStdString() + "\n'bufscope " + generateOption +
         " man|bash|zsh|fish' prints the man page, or completions for a shell.\n";
}

/// Painting needs a GUI application, whose start would slow every other command.
bool mayPaint(const QStringList &arguments) {
  return !arguments.filter(QRegularExpression("(^|[.=])(?i:svg|png|html)$")).isEmpty();
}

} // namespace

int main(int argc, char **argv) {
  QCoreApplication::setApplicationName("bufscope");
  QCoreApplication::setOrganizationName("bufscope");
  QCoreApplication::setApplicationVersion(BUFSCOPE_VERSION);
  QStringList arguments;
  for (const char *argument : std::span(argv, argc).subspan(1))
    arguments << QString::fromLocal8Bit(argument);

  const std::vector<Command> commands = {
      stepsCommand(),   irCommand(),     decisionsCommand(),  explainCommand(),
      historyCommand(), memoryCommand(), conversionCommand(), runFunctionCommand(),
      fixCommand(),     diffCommand(),   checkCommand(),      reduceCommand(),
      exportCommand(),  saveCommand(),   notesCommand()};
  if (arguments.value(0) == generateOption)
    return static_cast<int>(printGenerated(arguments.mid(1), commands));
  const auto command = std::ranges::find(commands, arguments.value(0), &Command::name);
  if (command == commands.end())
    return static_cast<int>(openWindow(argv, arguments, commandList(commands)));

  int programOnly = 1;
  std::unique_ptr<QCoreApplication> application;
  if (mayPaint(arguments)) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    application = std::make_unique<QGuiApplication>(programOnly, argv);
  } else {
    application = std::make_unique<QCoreApplication>(programOnly, argv);
  }
  if (command->name == "run" && arguments.contains("--list-devices")) {
    printTo(stdout, devicesText());
    return 0;
  }
  return static_cast<int>(runCommand(*command, arguments.mid(1)));
}
