#include "core/model/Pipeline.h"

#include <algorithm>
#include <cctype>

namespace bufscope {
namespace {

constexpr std::size_t maxAnchorDepth = 64;

/// MLIR's own parser keeps the tree private, and the window must not link MLIR.
class PipelineParser {
public:
  explicit PipelineParser(std::string_view text) : text(text) {}

  Result<Pipeline> parse() {
    for (skipSpace(); at < text.size(); skipSpace()) {
      if (text[at] == ')') {
        if (open.empty())
          return fail("this ')' closes nothing");
        open.pop_back();
        ++at;
      } else {
        BUFSCOPE_TRY(openedAnchor, element());
        if (openedAnchor)
          continue;
      }
      skipSpace();
      if (!take(',') && at < text.size() && text[at] != ')')
        return fail("expected ',' between passes");
    }
    if (!open.empty())
      return fail("'" + open.back() + "(' is never closed");
    return pipeline;
  }

private:
  /// Reads a pass or the opening of an anchor, and returns whether it was an anchor.
  Result<bool> element() {
    const bool isFirst = !sawElement;
    sawElement = true;
    const std::size_t start = at;
    at = std::min(text.find_first_of("(){}, \t\r\n", at), text.size());
    std::string name(text.substr(start, at - start));
    if (name.empty())
      return fail("expected a pass name");
    skipSpace();
    if (take('(')) {
      if (open.size() == maxAnchorDepth)
        return fail("passes are nested more than " + std::to_string(maxAnchorDepth) + " deep");
      if (open.empty())
        insideRoot = isFirst && (name == "builtin.module" || name == "any");
      open.push_back(std::move(name));
      return true;
    }
    BUFSCOPE_TRY(written, options());
    const bool skipRoot = insideRoot && !open.empty();
    pipeline.stages.push_back({.anchors = {open.begin() + (skipRoot ? 1 : 0), open.end()},
                               .name = std::move(name),
                               .options = written});
    return false;
  }

  Result<std::string> options() {
    if (!take('{'))
      return std::string();
    const std::size_t start = at;
    for (int depth = 1; at < text.size(); ++at) {
      depth += static_cast<int>(text[at] == '{') - static_cast<int>(text[at] == '}');
      if (depth == 0)
        return std::string(text.substr(start, at++ - start));
    }
    at = start - 1;
    return fail("this '{' is never closed");
  }

  bool take(char wanted) {
    const bool found = at < text.size() && text[at] == wanted;
    at += found ? 1 : 0;
    return found;
  }
  void skipSpace() { at = std::min(text.find_first_not_of(" \t\r\n", at), text.size()); }
  Error fail(const std::string &what) const {
    return {"in the pipeline, at character " + std::to_string(at + 1) + ": " + what};
  }

  std::string_view text;
  std::size_t at = 0;
  std::vector<std::string> open;
  bool sawElement = false;
  bool insideRoot = false;
  Pipeline pipeline;
};

std::string withOptions(const Stage &stage) {
  return stage.options.empty() ? stage.name : stage.name + "{" + stage.options + "}";
}

} // namespace

std::string Stage::text() const {
  std::string result;
  for (const std::string &anchor : anchors)
    result += anchor + "(";
  return result + withOptions(*this) + std::string(anchors.size(), ')');
}

Result<Pipeline> Pipeline::parse(std::string_view text) { return PipelineParser(text).parse(); }

bool Pipeline::has(std::string_view name) const {
  return std::ranges::any_of(
      stages, [&](const Stage &stage) { return stage.enabled && stage.name == name; });
}

std::string Pipeline::text() const {
  std::string result = "builtin.module(";
  std::vector<std::string> open;
  for (const Stage &stage : stages) {
    if (!stage.enabled)
      continue;
    const auto [closing, opening] = std::ranges::mismatch(open, stage.anchors);
    result.append(open.end() - closing, ')');
    if (result.back() != '(')
      result += ',';
    std::for_each(opening, stage.anchors.end(),
                  [&](const std::string &anchor) { result += anchor + "("; });
    result += withOptions(stage);
    open = stage.anchors;
  }
  return result + std::string(open.size() + 1, ')');
}

const PassCatalog::Entry *PassCatalog::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

} // namespace bufscope
