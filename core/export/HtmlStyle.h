// The style sheet of the HTML report.
#pragma once

#include <string_view>

namespace bufscope {

inline constexpr std::string_view reportStyle = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0;
  --wash: #f6f8fa; --accent: #0969da; --alarm: #cf222e; --caution: #9a4d00; --mark: #fff3b8; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14181d; --ink: #e6edf3; --faint: #9aa4af; --rule: #3d444d; --wash: #1c2128;
    --accent: #6cb6ff; --alarm: #ff7b72; --caution: #f0a84e; --mark: #4a3f10; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 1240px; margin: 0 auto; padding: 0 20px 60px; overflow-wrap: anywhere; }
nav { position: sticky; top: 0; z-index: 1; padding: 8px 0; background: var(--paper);
  border-bottom: 1px solid var(--rule); }
nav a { margin-right: 18px; white-space: nowrap; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
h1 { font-size: 22px; margin: 18px 0 4px; }
h2 { font-size: 18px; margin: 30px 0 8px; }
h3 { font-size: 15px; margin: 0; }
p { margin: 6px 0; }
[id] { scroll-margin-top: 52px; }
:target:not(h2) { background: var(--mark); }
.faint, summary, figcaption { color: var(--faint); }
summary { cursor: pointer; }
article { border: 1px solid var(--rule); border-left: 4px solid var(--rule); border-radius: 4px;
  padding: 8px 12px; margin: 10px 0; }
article.copy, article.clone, article.warning { border-left-color: var(--caution); }
article.error { border-left-color: var(--alarm); }
pre, code, .ir { font: 12.5px/1.45 ui-monospace, "DejaVu Sans Mono", monospace; }
h3 code { font-weight: normal; background: var(--wash); padding: 1px 6px; margin-left: 6px; }
pre { background: var(--wash); padding: 6px 8px; margin: 6px 0; overflow-x: auto; }
pre.wrapped { white-space: pre-wrap; }
figure { margin: 10px 0; overflow-x: auto; }
img { max-width: 100%; height: auto; border: 1px solid var(--rule); }
.wide img { max-width: none; }
table { border-collapse: collapse; }
th, td { text-align: right; padding: 2px 10px; border-bottom: 1px solid var(--rule); }
th:nth-child(2), td:nth-child(2) { text-align: left; white-space: pre-wrap; }
.ir { border: 1px solid var(--rule); padding: 6px 0; }
.ir .later { content-visibility: auto; contain-intrinsic-size: auto 5000px; }
.ir div { white-space: pre-wrap; padding-left: 104px; text-indent: -100px; scroll-margin-top: 35vh; }
.ir i { display: inline-block; width: 44px; margin-right: 8px; text-align: right; text-indent: 0;
  font-style: normal; color: var(--faint); user-select: none; }
.ir p { font-family: system-ui, sans-serif; margin: 1px 8px 2px 0; padding-left: 8px; text-indent: 0;
  border-left: 3px solid var(--rule); color: var(--faint); }
.ir p.copy, .ir p.clone, .ir p.warning, .ir p.conflicts { border-color: var(--caution); color: var(--ink); }
.ir details { font-family: system-ui, sans-serif; text-indent: 0; }
.ir p.error { border-color: var(--alarm); color: var(--alarm); }
)";

} // namespace bufscope
