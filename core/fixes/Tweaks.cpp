#include "core/fixes/Tweaks.h"

#include "core/fixes/Stages.h"

namespace bufscope {
namespace {

using namespace stages;

constexpr const char *elementwise = "convert-elementwise-to-linalg";
constexpr const char *boundaries = "bufferize-function-boundaries";
constexpr const char *layout = "function-boundary-type-conversion";
constexpr const char *deallocation = "buffer-deallocation-pipeline";
constexpr const char *ownership = "ownership-based-buffer-deallocation";

/// Without these the program is the same, and only costs more or less.
const Names optimisations = {"canonicalize",
                             "cse",
                             "loop-invariant-code-motion",
                             "loop-invariant-subset-hoisting",
                             "linalg-fuse-elementwise-ops",
                             "eliminate-empty-tensors",
                             "buffer-hoisting",
                             "buffer-loop-hoisting",
                             "optimize-allocation-liveness"};

class Catalogue {
public:
  Catalogue(const Run &run, const Listing &input) : run(run), input(input) {
    for (const OpInfo &op : input.ops)
      opNames.insert(op.name);
  }

  void addLowerings(const Evidence &failure) {
    // This error comes last, so another one may be hiding it.
    std::set<std::string> lowerings = {elementwise};
    if (const auto *facts = std::get_if<because::NotBufferized>(&failure))
      for (const because::NotBufferized::Group &group : facts->groups)
        lowerings.insert(group.pass);
    lowerings.erase("");
    for (const std::string &passes : lowerings)
      add("lower-ops", "Run " + passes + " first, to get ops that can be bufferized.",
          [passes](Stages &all) {
            if (bufferization(all) != all.end())
              insert(all, passes == elementwise ? beforeEmpties(all) : all.begin(), passes);
          });
    const auto *reason = std::get_if<StreamReason>(&failure);
    if (reason && reason->kind == StreamReason::Kind::TieShape)
      add("lower-ops", "Run iree-flow-cleanup-tensor-shapes before the conversion to stream.",
          [](Stages &all) {
            insert(all, find(all, {"iree-stream-conversion"}),
                   "util.func(iree-flow-cleanup-tensor-shapes)");
          });
  }

  void addTensorPasses() {
    addOnTensors("generalize", "linalg-generalize-named-ops",
                 ", which erases dead ops and lets named ones be fused", {"fuse"});
    addOnTensors("fuse", "linalg-fuse-elementwise-ops", ", so that fewer results are stored");
    if (uses("tensor.pad"))
      addOnTensors("decompose-pads", "convert-tensor-to-linalg",
                   ", so that what is padded can be computed in the padded buffer",
                   {"eliminate-empties", "clean-up"});
    addOnTensors("merge-equal", "cse",
                 ", so that equal offsets and equal empty tensors become one");
    add("eliminate-empties",
        "Eliminate empty tensors just before bufferization, so that values are computed where they "
        "are inserted.",
        [](Stages &all) {
          if (bufferization(all) == all.end())
            return;
          const char *pass = has(all, {"one-shot-bufferize"}) ? "eliminate-empty-tensors"
                                                              : "iree-eliminate-empty-tensors";
          const auto end =
              std::min(bufferization(all), find(all, {"empty-tensor-to-alloc-tensor"}));
          if (end == all.begin() || !isAmong(end[-1], {pass}))
            insert(all, end, pass);
        },
        {"merge-slices", "clean-up"});
    if (uses("tensor.insert_slice") || uses("tensor.parallel_insert_slice") || uses("tensor.pad"))
      add("merge-slices",
          "Run cse after empty-tensor elimination, so that the slices that it makes become one "
          "with "
          "those that are there.",
          [](Stages &all) {
            const auto end = bufferization(all);
            if (end != all.end() && end != all.begin() && end[-1].name == "eliminate-empty-tensors")
              insert(all, end, "cse");
          });
    add("keep-empties-apart",
        "Run empty-tensor-to-alloc-tensor before cse, so that cse does not merge destinations.",
        [](Stages &all) {
          const auto cse = find(all, {"cse"});
          if (cse < bufferization(all) && cse < find(all, {"empty-tensor-to-alloc-tensor"}))
            all.insert(cse, {.anchors = cse->anchors, .name = "empty-tensor-to-alloc-tensor"});
        });
  }

  void addDrops() {
    Stages own = run.pipeline.stages;
    const StepId fault = run.faultyStep();
    for (auto stage = own.begin(); stage != own.end(); ++stage) {
      const bool hasFailed = fault && run.steps[fault].stage == stage - own.begin();
      const bool isOnTensors = stage < bufferization(own);
      if (!isAmong(*stage, optimisations) ||
          !(hasFailed || isOnTensors || stage->name == "buffer-hoisting") ||
          find(own, {stage->name}) != stage)
        continue;
      add("drop-pass", "Do not run " + stage->name + (isOnTensors ? " before bufferization." : "."),
          [name = stage->name, isOnTensors](Stages &all) {
            const auto end = isOnTensors ? bufferization(all) : all.end();
            all.erase(std::remove_if(all.begin(), end,
                                     [&](const Stage &other) { return other.name == name; }),
                      end);
          });
    }
    if (!uses("sparse_tensor."))
      add("plain-one-shot", "Run one-shot-bufferize in place of sparsification-and-bufferization.",
          [](Stages &all) {
            if (const auto stage = find(all, {"sparsification-and-bufferization"});
                stage != all.end())
              *stage = {.name = "one-shot-bufferize",
                        .options = std::string(boundaries) + " " + layout + "=identity-layout-map"};
          });
  }

  void addOneShotOptions() {
    addOption("analyse", "Switch One-Shot's analysis on.", [](Stage &stage) {
      dropOption(stage, "copy-before-write");
      dropOption(stage, "no-analysis-func-filter");
    }).isRequired = uses("func.call");
    for (const std::string order : {"bottom-up-from-terminators", "top-down", "bottom-up"})
      addOption("heuristic", "Set analysis-heuristic=" + order + " on one-shot-bufferize.",
                [order](Stage &stage) {
                  if (option(stage, "analysis-heuristic").value_or("bottom-up") != order)
                    setOption(stage, "analysis-heuristic", order);
                });
    const bool isExported = hasPublicTensorArgument();
    addOption("bufferize-boundaries", "Set bufferize-function-boundaries on one-shot-bufferize.",
              [](Stage &stage) {
                if (!isOn(stage, boundaries))
                  setOption(stage, boundaries);
              })
        .change.contract = "Functions take and return buffers, and may write their arguments.";
    addOption("identity-layout",
              "Set function-boundary-type-conversion=identity-layout-map, so that arguments are "
              "known to be contiguous.",
              [](Stage &stage) {
                if (isOn(stage, boundaries) && option(stage, layout) != "identity-layout-map")
                  setOption(stage, layout, "identity-layout-map");
              })
        .change.contract = isExported ? "Callers must pass contiguous buffers." : "";
    if (uses("func.call"))
      addOption("strided-layout",
                "Let functions take strided buffers, so that a slice is passed without a copy.",
                [](Stage &stage) {
                  if (option(stage, layout) == "identity-layout-map")
                    dropOption(stage, layout);
                })
          .change.contract = isExported ? "The signatures of functions get strided layouts." : "";
  }

  void addBufferPasses() {
    add("clean-up",
        "Run canonicalize,cse,canonicalize after bufferization, which removes copies of a slice "
        "onto itself.",
        [](Stages &all) {
          const auto first = afterBufferization(all, {});
          const auto end = afterBufferization(all, {"canonicalize", "cse"});
          const bool isClean = end - first >= 3 || (end - first == 2 && has(all, {deallocation}));
          if (bufferization(all) != all.end() && !isClean)
            all.insert(end, {{bufferization(all)->anchors, "canonicalize"},
                             {bufferization(all)->anchors, "cse"},
                             {bufferization(all)->anchors, "canonicalize"}});
        });
    if (uses("scf.") || uses("affine.for"))
      add("hoist", "Run buffer-loop-hoisting right after bufferization, to allocate outside loops.",
          [](Stages &all) {
            const auto place = afterBufferization(all, {"canonicalize", "cse", "buffer-hoisting"});
            if (has(all, {"one-shot-bufferize"}) &&
                (place == all.end() || place->name != "buffer-loop-hoisting"))
              insert(all, place, "func.func(buffer-loop-hoisting)");
          });
    add("drop-results",
        "Run drop-equivalent-buffer-results before deallocation, so that private functions do not "
        "return their arguments.",
        [](Stages &all) {
          const auto frees = find(all, {deallocation, ownership, "buffer-results-to-out-params"});
          if (frees < find(all, {"drop-equivalent-buffer-results"}) && frees > bufferization(all))
            all.insert(frees, {.name = "drop-equivalent-buffer-results"});
        });
    addOutParameterOptions();
    add("deallocate", "Run buffer-deallocation-pipeline after bufferization.",
        [](Stages &all) {
          const auto old = find(all, {deallocation, ownership});
          if (!has(all, {"one-shot-bufferize"}) || (old != all.end() && old > bufferization(all)))
            return;
          Stage stage{.name = deallocation};
          if (old != all.end() && old->name == deallocation) {
            stage = *old;
            all.erase(old);
          }
          all.insert(afterBufferization(all, {"canonicalize", "cse", "buffer-hoisting",
                                              "buffer-loop-hoisting", "promote-buffers-to-stack",
                                              "drop-equivalent-buffer-results",
                                              "buffer-results-to-out-params"}),
                     stage);
        },
        {"free-early"});
    add("free-early",
        "Run optimize-allocation-liveness after deallocation, to free each buffer after its last "
        "use.",
        [](Stages &all) {
          const auto frees = find(all, {deallocation, "bufferization-lower-deallocations"});
          const auto old = find(all, {"optimize-allocation-liveness"});
          if (frees != all.end() && (old == all.end() || old < frees))
            insert(all, frees + 1, "func.func(optimize-allocation-liveness)");
        });
  }

  std::vector<Tweak> tweaks;

private:
  bool uses(const std::string &prefix) const {
    const auto found = opNames.lower_bound(prefix);
    return found != opNames.end() && found->starts_with(prefix);
  }

  /// A declaration counts too: its body is compiled elsewhere.
  bool hasPublicTensorArgument() const {
    return std::ranges::any_of(input.ops, [&](const OpInfo &op) {
      const std::string_view line = input.lines[op.firstLine];
      return op.name == "func.func" && line.find("tensor<") != std::string_view::npos &&
             (!op.isPrivate || op.firstLine == op.lastLine);
    });
  }

  Tweak &add(const char *id, std::string text, std::function<void(Stages &)> apply,
             std::vector<std::string> partners = {}) {
    return tweaks.emplace_back(Tweak{{id, std::move(text)}, std::move(apply), std::move(partners)});
  }

  void addOnTensors(const char *id, const std::string &pass, const char *why,
                    std::vector<std::string> partners = {}) {
    add(
        id, "Run " + pass + " before bufferization" + why + ".",
        [pass](Stages &all) {
          if (bufferization(all) == all.end() || find(all, {pass}) < bufferization(all))
            return;
          const auto fusion = find(all, {"linalg-fuse-elementwise-ops"});
          insert(all,
                 std::min(beforeEmpties(all), pass.starts_with("linalg-gen") ? fusion : all.end()),
                 pass);
        },
        std::move(partners));
  }

  Tweak &addOption(const char *id, std::string text, std::function<void(Stage &)> change,
                   const char *pass = "one-shot-bufferize") {
    return add(id, std::move(text), [=](Stages &all) {
      for (Stage &stage : all)
        if (isAmong(stage, {pass}))
          change(stage);
    });
  }

  void addOutParameterOptions() {
    constexpr const char *pass = "buffer-results-to-out-params";
    addOption(
        "hoist-results",
        "Set hoist-static-allocs, so that results are computed in their out-parameters.",
        [](Stage &stage) {
          if (!isOn(stage, "hoist-static-allocs"))
            setOption(stage, "hoist-static-allocs");
        },
        pass);
    if (run.status != Status::Ok)
      addOption(
          "drop-option", "Do not let buffer-results-to-out-params hoist allocations.",
          [](Stage &stage) {
            dropOption(stage, "hoist-static-allocs");
            dropOption(stage, "hoist-dynamic-allocs");
          },
          pass);
  }

  const Run &run;
  const Listing &input;
  std::set<std::string> opNames;
};

} // namespace

Result<std::vector<Tweak>> tweaksFor(const Facts &facts) {
  const Run &run = facts.run();
  BUFSCOPE_TRY(input, facts.get(ListingQuery{.state = StateId(0)}));
  Catalogue catalogue(run, *input);
  // The drops come first, so that they take out nothing that another tweak has put in.
  catalogue.addDrops();
  if (run.faultyStep())
    if (const auto failure = facts.get(FailureQuery{run.faultyStep()}))
      catalogue.addLowerings((*failure)->evidence);
  catalogue.addTensorPasses();
  catalogue.addOneShotOptions();
  catalogue.addBufferPasses();
  return std::move(catalogue.tweaks);
}

std::vector<std::string> partnersOf(RewriteKind kind) {
  switch (kind) {
  case RewriteKind::FreshDestination:
  case RewriteKind::MoveOffset:
  case RewriteKind::MoveReadAboveProducer:
    return {"eliminate-empties", "merge-slices", "clean-up"};
  case RewriteKind::SliceLoopArgument:
  case RewriteKind::UnifyOffsets:
    return {"merge-slices", "clean-up"};
  case RewriteKind::OwnAccumulator:
  case RewriteKind::FillConstant:
    return {"keep-empties-apart"};
  case RewriteKind::MakePrivate:
    return {"drop-results"};
  default:
    return {};
  }
}

} // namespace bufscope
