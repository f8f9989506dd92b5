#include "core/engine/load/Loader.h"

#include "core/engine/ir/Diagnostics.h"
#include "core/engine/load/Spelling.h"
#include "core/engine/memory/Reuse.h"

#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/Bytecode/BytecodeReader.h>
#include <mlir/IR/AsmState.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/InitAllDialects.h>
#include <mlir/InitAllExtensions.h>
#include <mlir/InitAllPasses.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Target/LLVMIR/Dialect/All.h>

namespace bufscope {
namespace {

using llvm::StringRef;
using mlir::Operation;

/// MLIR's parser, printer and walks recurse once for each level.
constexpr int deepestNesting = 500;

/// Where the brackets of `text` first nest too deeply, or null.
const char *findExcessNesting(StringRef text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
    case '"':
      at = std::min(text.find('"', at + 1), text.size());
      break;
    case '/':
      at = std::min(text.find('\n', at), text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      if (++depth > deepestNesting)
        return &text.data()[at];
      break;
    case ')':
    case ']':
    case '}':
    case '>':
      depth = std::max(depth - 1, 0);
      break;
    default:
      break;
    }
    // The `<=` of an integer set opens nothing.
    if (at < text.size() && text.substr(at).starts_with("<="))
      --depth;
  }
  return nullptr;
}

class ParsedSpelling : public Spelling {
public:
  /// For text.
  ParsedSpelling(const llvm::SourceMgr &files, const mlir::AsmParserState &parsed)
      : files(&files), parsed(&parsed) {}
  /// Bytecode has no names, so its values get those that `mlir-opt` would print.
  explicit ParsedSpelling(Operation *root) : printer(std::make_unique<mlir::AsmState>(root)) {}

  SourcePos posOf(Operation *op) const override {
    const auto *definition = parsed ? parsed->getOpDef(op) : nullptr;
    if (!definition)
      return {};
    const auto [line, column] = files->getLineAndColumn(definition->loc.Start);
    return {static_cast<int>(line), static_cast<int>(column)};
  }

  std::string nameOf(mlir::OpResult result) const override {
    if (printer)
      return printed(result);
    const auto *definition = parsed->getOpDef(result.getOwner());
    if (!definition)
      return {};
    unsigned end = result.getOwner()->getNumResults();
    for (const auto &group : llvm::reverse(definition->resultGroups)) {
      if (group.startIndex <= result.getResultNumber()) {
        const std::string index = "#" + std::to_string(result.getResultNumber() - group.startIndex);
        return spelled(group.definition.loc) + (end - group.startIndex > 1 ? index : "");
      }
      end = group.startIndex;
    }
    return {};
  }

  std::string nameOf(mlir::BlockArgument argument) const override {
    if (printer)
      return printed(argument);
    const auto *block = parsed->getBlockDef(argument.getOwner());
    const unsigned index = argument.getArgNumber();
    return block && index < block->arguments.size() ? spelled(block->arguments[index].loc) : "";
  }

private:
  static std::string spelled(llvm::SMRange range) {
    const char *start = range.Start.getPointer();
    return range.isValid() && *start == '%' ? std::string(start + 1, range.End.getPointer()) : "";
  }

  std::string printed(mlir::Value value) const {
    std::string name;
    llvm::raw_string_ostream stream(name);
    value.printAsOperand(stream, *printer);
    return name.substr(1);
  }

  const llvm::SourceMgr *files = nullptr;
  const mlir::AsmParserState *parsed = nullptr;
  std::unique_ptr<mlir::AsmState> printer;
};

/// The lexer needs a NUL after the text, and blank lines keep a chunk's line numbers true.
std::unique_ptr<llvm::MemoryBuffer> selectText(llvm::MemoryBufferRef file, const Input &input) {
  const StringRef text = file.getBuffer().slice(input.begin, input.end);
  if (input.linesBefore == 0 && input.end == file.getBufferSize())
    return llvm::MemoryBuffer::getMemBuffer(text, input.name);
  return llvm::MemoryBuffer::getMemBufferCopy(std::string(input.linesBefore, '\n') + text.str(),
                                              input.name);
}

} // namespace

std::unique_ptr<mlir::MLIRContext> makeContext() {
  mlir::registerAllPasses();
  registerBufferReusePass();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllGPUToLLVMIRTranslations(registry);
  auto context = std::make_unique<mlir::MLIRContext>(registry);
  DiagnosticCapture::install(*context);
  return context;
}

std::string reproducerPipeline(StringRef text, mlir::MLIRContext &context) {
  const StringRef resources = text.substr(text.rfind("\n{-#"));
  const std::string entry = resources.split("mlir_reproducer:")
                                .second.split("pipeline:")
                                .second.ltrim()
                                .split('\n')
                                .first.str();
  std::size_t length = 0;
  const auto pipeline = entry.starts_with('"')
                            ? llvm::dyn_cast_or_null<mlir::StringAttr>(
                                  mlir::parseAttribute(entry, &context, {}, &length))
                            : nullptr;
  return pipeline ? pipeline.str() : "";
}

Loaded load(mlir::MLIRContext &context, llvm::MemoryBufferRef file, const Input &input,
            SourceTable &source) {
  Loaded loaded;
  source.fileName = input.name;
  mlir::ParserConfig config(&context);
  config.attachResourceParser("mlir_reproducer", [&](mlir::AsmParsedResourceEntry &entry) {
    if (entry.getKey() == "pipeline")
      loaded.embeddedPipeline = entry.parseAsString().value_or("");
    return mlir::success();
  });

  llvm::SourceMgr files;
  files.AddNewSourceBuffer(selectText(file, input), llvm::SMLoc());
  const llvm::MemoryBufferRef text = *files.getMemoryBuffer(files.getMainFileID());
  const bool isBytecode = mlir::isBytecode(text);
  if (const char *tooDeep = isBytecode ? nullptr : findExcessNesting(text.getBuffer())) {
    const auto [line, column] = files.getLineAndColumn(llvm::SMLoc::getFromPointer(tooDeep));
    mlir::emitError(mlir::FileLineColLoc::get(&context, input.name, line, column))
        << "brackets nest more than " << deepestNesting << " deep, which is bufscope's limit";
    return loaded;
  }

  mlir::Block top;
  mlir::AsmParserState parsed;
  if (mlir::failed(isBytecode ? mlir::readBytecodeFile(text, &top, config)
                              : mlir::parseAsmSourceFile(files, &top, config, &parsed)))
    return loaded;
  loaded.root = mlir::detail::constructContainerOpForParserIfNecessary<mlir::ModuleOp>(
      &top, &context, mlir::FileLineColLoc::get(&context, input.name, 0, 0));
  if (Operation *root = loaded.root.get())
    tagAll(root, isBytecode ? ParsedSpelling(root) : ParsedSpelling(files, parsed), source);
  return loaded;
}

} // namespace bufscope
