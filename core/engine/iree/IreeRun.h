// IREE as the compiler that runs the passes: one at a time in `iree-opt`, or all of `iree-compile`.
#pragma once

#include "core/engine/dumps/Sources.h"
#include "core/engine/external/ToolRun.h"

namespace bufscope {

inline constexpr std::string_view defaultIreePreset = "iree-cpu";

bool isIreeTool(llvm::StringRef path);
/// The path of IREE's program `name`, which lies beside `path`.
std::string ireeSibling(llvm::StringRef path, llvm::StringRef name);
/// Whether `text` has ops, types or attributes of a dialect that IREE reads and MLIR does not.
bool needsIree(llvm::StringRef text);

class IreeRun : public ToolRun {
public:
  using ToolRun::ToolRun;

  std::string version() override;
  Result<Analysis> analyze(const State &before, const Step &step) override;
  Result<Conversion> convert(Inquiry &inquiry) override;

protected:
  Status runStage(const Stage &stage, int index, std::string &input) override;
  StepRole roleInTool(llvm::StringRef pass) const override;
  Stage analysisStage(const Step &step, const Stage &ran) const override;

private:
  Status listEveryPass(int index, const std::string &input);

  DumpFiles dumpFiles;
};

} // namespace bufscope
