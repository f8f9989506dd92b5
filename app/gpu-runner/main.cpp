// bufscope-gpu-runner: runs a compiled program on a CUDA GPU. It needs neither MLIR nor Qt.
#include "app/gpu-runner/Gpu.h"
#include "core/runtime/Invoke.h"
#include "core/runtime/MemoryFile.h"

#include <algorithm>
#include <dlfcn.h>
#include <iostream>

namespace {

using namespace bufscope;

constexpr std::string_view usage =
    "usage: bufscope-gpu-runner [--plan] PROGRAM [OUTCOME]\n"
    "       bufscope-gpu-runner --list\n\n"
    "PROGRAM is written by 'bufscope run --device cuda --emit PROGRAM'.\n"
    "  --plan   follow the host's side with no GPU, and run no kernel\n"
    "  --list   print the GPU's name\n"
    "  OUTCOME  write the outcome there for bufscope, and print no summary\n";

bool passes(const Outcome &outcome, const Bundle &bundle) {
  bool same = !outcome.wrongValue && outcome.results.size() == bundle.expected->size();
  if (outcome.wrongValue)
    std::cout << "op " << outcome.wrongValue->op.toInt() << " "
              << outcome.wrongValue->difference.text() << "\n";
  for (std::size_t i = 0; i < std::min(outcome.results.size(), bundle.expected->size()); ++i) {
    const Array &got = outcome.results[i];
    const Array &expected = (*bundle.expected)[i];
    if (!got.type.holdsSameAs(expected.type)) {
      std::cout << "result " << i << " should be " << expected.type.text() << "\n";
      same = false;
    } else if (const auto difference = differs(got.type, got.data.data(), expected.data.data(),
                                               bundle.call.tolerance)) {
      std::cout << "result " << i << " " << difference->text() << "\n";
      same = false;
    }
  }
  std::cout << "check: " << (same ? "passed" : "FAILED") << ", on " << outcome.results.size()
            << " results and " << outcome.comparedValues << " intermediate values\n";
  return same;
}

int summarize(const Outcome &outcome, const Bundle &bundle, bool isPlan) {
  std::int64_t launches = 0;
  for (const Launch &launch : outcome.launches) {
    launches += launch.count;
    if (isPlan)
      std::cout << launch.kernel << ": " << launch.count << " x " << launch.blocks << " blocks of "
                << launch.threads << "\n";
  }
  std::cout << "@" << bundle.program.entry.name << " on " << outcome.device << ": " << launches
            << " launches, " << outcome.seconds << " s, heap peak " << outcome.trace.peakBytes
            << " bytes\n";
  for (const Fault &fault : outcome.faults)
    std::cout << faultId(fault.kind) << " at op " << fault.op.toInt() << " " << fault.detail
              << "\n";
  if (outcome.planEndsEarly)
    std::cout << "the plan ends where the host reads what a kernel has computed\n";
  if (!outcome.error.empty())
    std::cout << "error: " << outcome.error << "\n";
  if (isPlan || outcome.status != Status::Ok)
    return outcome.status == Status::Ok ? 0 : 1;
  for (const Array &result : outcome.results)
    std::cout << result.type.text() << ": " << statisticsText(statisticsOf(result)) << "\n";
  return !bundle.expected || passes(outcome, bundle) ? 0 : 1;
}

Result<Done> run(std::vector<std::string> arguments) {
  const bool isPlan = std::erase(arguments, "--plan") > 0;
  if (arguments == std::vector<std::string>{"--list"}) {
    BUFSCOPE_TRY(gpu, openCuda());
    std::cout << gpu->name() << "\n";
    return Done{};
  }
  if (arguments.empty() || arguments.size() > 2 || arguments[0].starts_with('-'))
    return Error{"bad arguments\n" + std::string(usage)};
  BUFSCOPE_TRY(file, Mapping::of(arguments[0]));
  std::optional<Bundle> bundle = unpack<Bundle>(file.bytes());
  if (!bundle)
    return Error{arguments[0] + " is not a whole program from bufscope " BUFSCOPE_VERSION};
  BUFSCOPE_TRY(inputs, MemoryFile::holding(bundle->inputBytes));
  BUFSCOPE_TRY(values, MemoryFile::holding(bundle->valueBytes));
  if (bundle->call.inputFile.empty()) {
    bundle->call.inputFile = inputs.path();
    bundle->call.valueFile = values.path();
  }

  BUFSCOPE_TRY(gpu, isPlan ? Result(std::make_unique<Gpu>()) : openCuda());
  launchOn(*gpu);
  BUFSCOPE_TRY(code, MemoryFile::holding(bundle->code));
  void *library = dlopen(code.path().c_str(), RTLD_NOW);
  void *entry = library ? dlsym(library, std::string(entryPointName).c_str()) : nullptr;
  if (!entry)
    return Error{"cannot load the program: " + std::string(dlerror())};
  Outcome outcome{.device = gpu->name()};
  invoke(reinterpret_cast<EntryPoint>(entry), bundle->program, bundle->call, *gpu, outcome,
         [&](const Outcome &done) {
           if (arguments.size() == 1)
             return summarize(done, *bundle, isPlan);
           return overwrite(arguments[1], pack(done)) ? 0 : 1;
         });
}

} // namespace

int main(int argc, char **argv) {
  const Result<Done> done = run({argv + 1, argv + argc});
  if (!done)
    std::cerr << done.error().message << "\n";
  return done ? 0 : 2;
}
