#include "core/engine/load/FileHints.h"

#include "core/engine/load/Registry.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace bufscope {
namespace {

using llvm::StringRef;

std::string headerField(StringRef text, StringRef name) {
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (!line.empty() && !line.consume_front("//"))
      break;
    if (line = line.ltrim(); line.consume_front(name))
      return line.trim().str();
  }
  return {};
}

/// Takes the next `// KEYWORD` line off `text`, joined with the lines that continue it.
std::string takeDirective(StringRef &text, StringRef keyword) {
  std::string joined;
  for (bool continues = true; continues;) {
    const std::size_t at = text.find(keyword);
    if (at == StringRef::npos) {
      text = {};
      break;
    }
    StringRef line;
    std::tie(line, text) = text.drop_front(at + keyword.size()).split('\n');
    line = line.trim();
    continues = line.consume_back("\\");
    joined += line.str() + " ";
  }
  return joined;
}

/// Expands lit's `// DEFINE: %{name} = ...`, later ones first since they may use earlier ones.
std::string expandDefines(std::string command, StringRef before) {
  constexpr std::size_t longestCommand = 100'000;
  std::vector<std::string> defines;
  while (!before.empty())
    defines.push_back(takeDirective(before, "// DEFINE:"));
  for (const StringRef define : llvm::reverse(defines)) {
    const auto [name, value] = define.split('=');
    const std::size_t at = name.trim().empty() ? std::string::npos : command.find(name.trim());
    if (at != std::string::npos && command.size() < longestCommand)
      command.replace(at, name.trim().size(), value);
  }
  return command;
}

/// A shell needs no spaces around `|` and `;`.
std::string withOperatorsApart(StringRef command) {
  std::string spaced;
  char quote = 0;
  for (const char letter : command) {
    if ((letter == '"' || letter == '\'') && (quote == 0 || quote == letter))
      quote = quote == 0 ? letter : '\0';
    const bool isOperator = quote == 0 && (letter == '|' || letter == ';');
    spaced += isOperator ? std::string{' ', letter, ' '} : std::string(1, letter);
  }
  return spaced;
}

/// Such as `iree-opt` or `mlir-opt-22`.
bool isOptTool(StringRef program) {
  return program.rtrim("0123456789").rtrim('-').ends_with("-opt");
}

/// Flags of `mlir-opt` that choose no pass.
bool isDriverFlag(StringRef flag) {
  return flag.starts_with("mlir-") || flag.starts_with("verify-") || flag.starts_with("debug") ||
         llvm::is_contained<std::initializer_list<StringRef>>(
             {"split-input-file", "allow-unregistered-dialect", "emit-bytecode"}, flag);
}

} // namespace

FileHints FileHints::read(StringRef file, StringRef chunk) {
  FileHints hints;
  for (const StringRef text : {chunk, file})
    if (hints.preset.empty() && hints.pipeline.empty()) {
      hints.preset = headerField(text, "preset:");
      hints.pipeline = headerField(text, "pipeline:");
    }

  constexpr StringRef run = "// RUN:";
  StringRef rest = file.substr(file.find(run));
  const StringRef before = rest.empty() ? StringRef() : file.drop_back(rest.size());
  const std::string command = expandDefines(takeDirective(rest, run), before);
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(withOperatorsApart(command), saver, words);
  hints.runCommand.assign(words.begin(), words.end());
  return hints;
}

bool FileHints::allowsUnregisteredDialects() const {
  return llvm::any_of(
      runCommand, [](StringRef word) { return word.ltrim('-') == "allow-unregistered-dialect"; });
}

Result<Pipeline> FileHints::runPipeline(bool mustBeKnown) const {
  Pipeline pipeline;
  bool atProgram = true;
  bool inOpt = false;
  bool isPiped = true;
  std::size_t earlierStages = 0;
  for (auto at = runCommand.begin(); at != runCommand.end(); ++at) {
    const StringRef word = *at;
    if (word == "|" || word == "&&" || word == ";") {
      isPiped = word == "|";
      earlierStages = pipeline.stages.size();
      atProgram = true;
      continue;
    }
    if (atProgram) {
      inOpt = isOptTool(word);
      atProgram = word == "not";
      continue;
    }
    // A later command that reads the file itself starts anew.
    if (inOpt && !isPiped && word == "%s" && earlierStages > 0) {
      pipeline.stages.resize(earlierStages);
      break;
    }
    if (!inOpt || !word.starts_with("-") || word == "-")
      continue;
    auto [flag, value] = word.ltrim('-').split('=');
    const bool isPipeline = flag == "p" || flag == "pass-pipeline";
    if ((isPipeline || flag == "o") && value.empty() && at + 1 != runCommand.end())
      value = *++at;
    if (isPipeline) {
      BUFSCOPE_TRY(given, Pipeline::parse(value));
      for (const Stage &stage : given.stages) {
        if (const Result<Stage> known = stageForFlag(stage.name, stage.options);
            mustBeKnown && !known)
          return known.error();
        pipeline.stages.push_back(stage);
      }
    } else if (flag != "o" && !isDriverFlag(flag)) {
      const Result<Stage> stage = stageForFlag(flag, value);
      if (mustBeKnown && !stage)
        return stage.error();
      pipeline.stages.push_back(stage ? *stage : Stage{.name = flag.str(), .options = value.str()});
    }
  }
  if (pipeline.stages.empty())
    return Error{"it names no pass"};
  return pipeline;
}

} // namespace bufscope
