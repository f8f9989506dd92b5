#include "app/Manual.h"

#include "app/CommandRunner.h"

namespace bufscope {
namespace {

QString roff(QString text) {
  return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
}

QString optionsPart(const QList<QCommandLineOption> &options) {
  QString text;
  for (const QCommandLineOption &option : options)
    text += ".TP\n\\fB" + roff(flagsOf(option).join(", ")) + "\\fR" +
            (option.valueName().isEmpty() ? "" : " \\fI" + roff(option.valueName()) + "\\fR") +
            "\n" + roff(option.description()) + "\n";
  return text;
}

QString manPage(const std::vector<Command> &commands) {
  QString text = R"(.TH BUFSCOPE 1 "" "bufscope )" BUFSCOPE_VERSION R"(" "User Commands"
.SH NAME
bufscope \- a debugger for MLIR and IREE bufferization
.SH SYNOPSIS
\fBbufscope\fR [\fIOPTIONS\fR] [\fIFILE\fR]
.br
\fBbufscope\fR \fICOMMAND\fR [\fIOPTIONS\fR] \fIFILE\fR
.br
\fBbufscope \-\-generate\fR man|bash|zsh|fish
.SH DESCRIPTION
bufscope runs the real passes one step at a time, and tells why each copy is there, what it costs
and which pass is to blame.
With no command it opens its window.
The commands need no display.
\fIFILE\fR is MLIR text or bytecode, or \fB\-\fR for standard input.
.SH OPTIONS
Every command takes these.
The window takes those that choose the input and the pipeline, and \fB\-\-version\fR.
)" + optionsPart(commonOptions()) +
                 ".SH COMMANDS\n";
  for (const Command &command : commands)
    text += ".SS " + roff(usageOf(command)) + "\n" + roff(command.summary) + "\n" +
            optionsPart(command.options);
  return text + R"(.SH EXIT STATUS
0 when done, 1 when the pipeline or a check failed (the report is still printed), and 2 for bad
input or usage.
.SH FILES
.TP
.I ~/.config/bufscope/presets/NAME.json
Presets of your own.
.SH SEE ALSO
The manual, which is installed in \fIshare/doc/bufscope\fR.
)";
}

} // namespace

QStringList flagsOf(const QCommandLineOption &option) {
  QStringList flags;
  for (const QString &name : option.names())
    flags << (name.size() == 1 ? "-" : "--") + name;
  return flags;
}

Exit printGenerated(const QStringList &arguments, const std::vector<Command> &commands) {
  const std::map<QString, QString (*)(const std::vector<Command> &)> makers = {
      {"man", manPage}, {"bash", bashCompletion}, {"zsh", zshCompletion}, {"fish", fishCompletion}};
  const auto maker = makers.find(arguments.join(' '));
  if (maker == makers.end()) {
    printTo(stderr, "bufscope: error: --generate takes man, bash, zsh or fish\n");
    return Exit::BadInput;
  }
  printTo(stdout, maker->second(commands).toStdString());
  return std::ferror(stdout) == 0 ? Exit::Done : Exit::BadInput;
}

} // namespace bufscope
