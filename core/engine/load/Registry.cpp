#include "core/engine/load/Registry.h"

#include <llvm/Support/MemoryBuffer.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassRegistry.h>

#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace bufscope {
namespace {

using llvm::StringRef;

/// What `action` prints to the file descriptor. The registry lists itself, and says what is wrong
/// with an option, in no other way.
std::string capturePrinted(int descriptor, llvm::function_ref<void()> action) {
  static std::mutex redirecting;
  const std::scoped_lock lock(redirecting);
  const int capture = memfd_create("printed", MFD_CLOEXEC);
  llvm::outs().flush();
  const int saved = dup(descriptor);
  dup2(capture, descriptor);
  action();
  llvm::outs().flush();
  dup2(saved, descriptor);
  close(saved);
  const auto printed =
      llvm::MemoryBuffer::getOpenFile(capture, "printed", lseek(capture, 0, SEEK_END));
  close(capture);
  return printed ? (*printed)->getBuffer().str() : std::string();
}

/// The lines of the registry's list look like `  --name=<type>   - Description`.
PassCatalog::Option readFlag(StringRef line) {
  const auto [flag, description] = line.ltrim(" -").split(' ');
  return {flag.split('=').first.str(), description.ltrim(" -").str(), {}};
}

std::vector<PassCatalog::Entry> listEntries() {
  std::vector<PassCatalog::Entry> entries;
  const std::string list = capturePrinted(STDOUT_FILENO, [] {
    mlir::printRegisteredPasses();
    // Registered pipelines can be listed only as the flags that they would be.
    static const mlir::PassPipelineCLParser flags("", "");
    for (const auto &[name, flag] : llvm::cl::getRegisteredOptions())
      if (const mlir::PassPipelineInfo *pipeline = mlir::PassPipelineInfo::lookup(name))
        pipeline->printHelpStr(/*indent=*/2, /*descIndent=*/120);
  });
  for (const StringRef line : llvm::split(list, '\n')) {
    if (line.starts_with("  --")) {
      const PassCatalog::Option flag = readFlag(line);
      entries.push_back({.name = flag.name, .description = flag.description});
    } else if (line.starts_with("    --") && !entries.empty()) {
      entries.back().options.push_back(readFlag(line));
    } else if (line.starts_with("    =") && !entries.empty() && !entries.back().options.empty()) {
      entries.back().options.back().values.push_back(line.ltrim(" =").split(' ').first.str());
    }
  }
  return entries;
}

bool isRegistered(StringRef name) {
  return mlir::PassInfo::lookup(name) != nullptr || mlir::PassPipelineInfo::lookup(name) != nullptr;
}

Error unknownPass(StringRef name) {
  const std::vector<PassCatalog::Entry> entries = listEntries();
  auto distance = [&](const PassCatalog::Entry &entry) { return name.edit_distance(entry.name); };
  const auto nearest = std::ranges::min_element(entries, {}, distance);
  const bool isNear = nearest != entries.end() && distance(*nearest) <= 3;
  return {"there is no pass '" + name.str() + "'" +
          (isNear ? "; did you mean '" + nearest->name + "'?" : "")};
}

} // namespace

PassCatalog readCatalog() {
  PassCatalog catalog{listEntries()};
  for (PassCatalog::Entry &entry : catalog.entries)
    if (const Result<Stage> stage = stageForFlag(entry.name, ""); stage && !stage->anchors.empty())
      entry.anchor = stage->anchors.front();
  return catalog;
}

Result<Stage> stageForFlag(StringRef name, StringRef options) {
  if (!isRegistered(name))
    return Error{"'" + name.str() + "' is not a pass of this MLIR"};
  Stage stage{.name = name.str(), .options = options.str()};
  const mlir::PassInfo *pass = mlir::PassInfo::lookup(name);
  mlir::OpPassManager onAnyOp;
  if (pass && mlir::succeeded(pass->addToPipeline(
                  onAnyOp, "", [](const llvm::Twine &) { return mlir::failure(); })))
    if (const auto anchor = onAnyOp.begin()->getOpName(); anchor && *anchor != "builtin.module")
      stage.anchors.push_back(anchor->str());
  return stage;
}

Result<Done> addStage(mlir::OpPassManager &manager, const Stage &stage) {
  if (!isRegistered(stage.name))
    return unknownPass(stage.name);
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  bool added = false;
  const std::string printed = capturePrinted(STDERR_FILENO, [&] {
    added = mlir::succeeded(mlir::parsePassPipeline(stage.text(), manager, stream));
  });
  if (added)
    return Done{};
  const StringRef cause = StringRef(printed.empty() ? complaint : printed).split('\n').first;
  return Error{"'" + stage.text() + "' cannot be used: " + cause.ltrim(": ").str()};
}

} // namespace bufscope
