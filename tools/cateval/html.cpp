#include "tools/cateval/html.h"

#include <format>

#include "tools/charts/chart.h"
#include "tools/cli/output.h"

namespace catena::html {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark;
  --page: #fbfbf9; --card: #fff; --ink: #1c2128; --faint: #5c6670; --line: #e2e5e8;
  --s0: #2569b0; --s1: #d9731a; --good: #d9f2df; --bad: #fbdfdc; --note: #fdf3d4; }
@media (prefers-color-scheme: dark) { :root {
  --page: #14171b; --card: #1c2026; --ink: #e6e9ed; --faint: #9aa4ae; --line: #323841;
  --s0: #64a6ec; --s1: #f0a050; --good: #1f4a2c; --bad: #5a2722; --note: #453a17; } }
body { margin: 0 auto; padding: 2.5rem 1.25rem 4rem; max-width: 66rem; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.9rem; overflow-wrap: anywhere; }
h2 { margin: 2.6rem 0 .2rem; font-size: 1.25rem; }
p { margin: .2rem 0 1rem; color: var(--faint); overflow-wrap: anywhere; }
.notice { padding: .7rem 1rem; border-radius: 8px; background: var(--note); color: var(--ink); }
.tiles, .charts { margin: 1rem 0; }
.tiles { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); }
.tiles div, .table { padding: .9rem 1.1rem; border: 1px solid var(--line); border-radius: 10px;
  background: var(--card); }
.tiles b { display: block; font-size: 1.8rem; line-height: 1.25; }
small { display: block; color: var(--faint); font-size: .82rem; font-weight: 400; }
dt { font-weight: 600; }
dd { margin: 0 0 .5rem; color: var(--faint); }
.table { overflow-x: auto; padding-block: .4rem; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .6rem; text-align: right; white-space: nowrap; }
th { color: var(--faint); font-size: .82rem; }
td { border-top: 1px solid var(--line); }
.text { text-align: left; }
code { font: 13px ui-monospace, "DejaVu Sans Mono", monospace; white-space: pre;
  unicode-bidi: isolate; }
mark { padding: .15em 0; border-radius: 3px; background: var(--line); color: inherit; }
mark.good { background: var(--good); } mark.bad { background: var(--bad); }
)css";

std::string row(std::string_view tag, std::span<const std::string> cells, size_t text_columns) {
  std::string out = "<tr>";
  for (size_t i = 0; i < cells.size(); ++i)
    out +=
        std::format("<{0}{1}>{2}</{0}>", tag, i < text_columns ? " class=\"text\"" : "", cells[i]);
  return out + "</tr>\n";
}

}  // namespace

std::string table(std::span<const std::string> names,
                  std::span<const std::vector<std::string>> rows, size_t text_columns) {
  std::string out = "<div class=\"table\"><table>\n" + row("th", names, text_columns);
  for (const std::vector<std::string>& cells : rows) out += row("td", cells, text_columns);
  return out + "</table></div>\n";
}

std::string page(std::string_view title, std::string_view body) {
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<title>{}</title>
<style>{}{}</style>
</head>
<body>
{}</body>
</html>
)",
                     as_markup(title), kStyle, chart_style(), body);
}

}  // namespace catena::html
