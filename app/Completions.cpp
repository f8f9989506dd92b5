#include "app/CommandRunner.h"
#include "app/Manual.h"
#include "core/execute/Devices.h"
#include "core/export/Export.h"
#include "core/export/Reproduce.h"

#include <QDir>

namespace bufscope {
namespace {

bool takesPath(const QCommandLineOption &option) {
  return QStringList{"FILE", "OUT", "PATH"}.contains(option.valueName());
}

/// The values that the option takes, with spaces between them; empty if they cannot be listed.
QString choicesOf(const QCommandLineOption &option) {
  const QString name = option.names().back();
  QStringList choices;
  auto add = [&](std::string_view choice) { choices << QString::fromUtf8(choice); };
  // Not the user's presets, which would be those of whoever builds the package.
  if (name.endsWith("preset"))
    choices = QDir(":/presets").entryList().replaceInStrings(".json", "");
  else if (name == "format")
    std::ranges::for_each(formatNames, add);
  else if (name == "picture" && !takesPath(option))
    std::ranges::for_each(subjectNames, add);
  else if (name == "device")
    std::ranges::for_each(deviceKinds(), add, &DeviceKind::id);
  return choices.join(' ');
}

/// The window comes first, as a command with no name.
std::vector<Command> withAllOptions(std::vector<Command> commands) {
  for (Command &command : commands)
    command.options += commonOptions();
  commands.insert(
      commands.begin(),
      {.options = runOptions() + QList<QCommandLineOption>{{"help", "Show help."},
                                                           {"version", "Show the version."}}});
  return commands;
}

QString quoted(const QString &text) {
  return QString::fromStdString(shellWord(text.toStdString()));
}

QString commandNames(const std::vector<Command> &commands) {
  QStringList names;
  for (const Command &command : commands)
    names << command.name;
  return names.join(' ');
}

} // namespace

QString bashCompletion(const std::vector<Command> &commands) {
  QString cases;
  for (const Command &command : withAllOptions(commands)) {
    QStringList flags;
    QString values;
    for (const QCommandLineOption &option : command.options) {
      flags += flagsOf(option);
      if (!option.valueName().isEmpty())
        values +=
            "    " + flagsOf(option).join('|') + ") " +
            (takesPath(option) ? "kind=files" : "kind=value words=" + quoted(choicesOf(option))) +
            " ;;\n";
    }
    cases.prepend("  " + (command.name.isEmpty() ? "*" : command.name) + ")\n    words=" +
                  quoted(flags.join(' ')) + "\n    case $previous in\n" + values + "    esac ;;\n");
  }
  return R"(# bash completion for bufscope
_bufscope() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words kind=
  # bash splits --option=value at the equals sign.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case ${COMP_WORDS[1]} in
)" + cases +
         R"(  esac
  COMPREPLY=()
  if [[ $kind == value || ($kind != files && $current == -*) ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    return
  fi
  mapfile -t COMPREPLY < <(
    ((COMP_CWORD > 1)) || compgen -W )" +
         quoted(commandNames(commands)) + R"( -- "$current"
    compgen -f -- "$current"
  )
}
complete -o filenames -F _bufscope bufscope
)";
}

QString zshCompletion(const std::vector<Command> &commands) {
  static const QRegularExpression special(R"(([\[\]:\\]))");
  QString summaries;
  for (const Command &command : commands)
    summaries += "\n  " + quoted(command.name + ":" + command.summary);
  QString cases;
  for (const Command &command : withAllOptions(commands)) {
    QString specs;
    for (const QCommandLineOption &option : command.options) {
      const QString choices = choicesOf(option);
      const QString action =
          takesPath(option) ? "_files" : (choices.isEmpty() ? " " : "(" + choices + ")");
      const bool hasValue = !option.valueName().isEmpty();
      for (const QString &flag : flagsOf(option))
        specs += " \\\n    " +
                 quoted("*" + flag + (hasValue && flag.size() > 2 ? "=" : "") + "[" +
                        option.description().replace(special, "\\\\1") + "]" +
                        (hasValue ? ":" + option.valueName().remove('%') + ":" + action : ""));
    }
    cases.prepend(command.name.isEmpty()
                      ? "*)\n  ((CURRENT > 2)) || _describe command subcommands\n  _arguments "
                        "'*:file:_files'" +
                            specs + " ;;\n"
                      : command.name +
                            ")\n  shift words && ((CURRENT--))\n  _arguments '*:file:_files'" +
                            specs + " ;;\n");
  }
  return "#compdef bufscope\nlocal -a subcommands=(" + summaries +
         "\n)\nlocal chosen=\n((CURRENT == 2)) || chosen=$words[2]\ncase $chosen in\n" + cases +
         "esac\n";
}

QString fishCompletion(const std::vector<Command> &commands) {
  QString text = "# fish completion for bufscope\n";
  for (const Command &command : withAllOptions(commands)) {
    if (!command.name.isEmpty())
      text += "complete -c bufscope -n __fish_use_subcommand -a " + command.name + " -d " +
              quoted(command.summary) + "\n";
    const QString condition = command.name.isEmpty()
                                  ? "not __fish_seen_subcommand_from " + commandNames(commands)
                                  : "__fish_seen_subcommand_from " + command.name;
    for (const QCommandLineOption &option : command.options) {
      text += "complete -c bufscope -n " + quoted(condition);
      for (const QString &name : option.names())
        text += (name.size() == 1 ? " -s " : " -l ") + name;
      if (!option.valueName().isEmpty())
        text += takesPath(option) ? " -r -F" : " -x -a " + quoted(choicesOf(option));
      text += " -d " + quoted(option.description()) + "\n";
    }
  }
  return text;
}

} // namespace bufscope
