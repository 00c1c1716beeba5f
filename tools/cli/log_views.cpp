#include "tools/cli/log_views.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "engine/text/utf8.h"

namespace catena {
namespace {

void add_example(Json& value, std::string_view example) {
  value["example"] = example;
  if (!is_utf8(example)) value["hex"] = in_hex(example);
}

}  // namespace

Json json_of(const PatternSummary& pattern) {
  Json value = {
      {"pattern", pattern.id}, {"template", pattern.template_text}, {"count", pattern.count}};
  add_example(value, pattern.example);
  return value;
}

Json json_of(const Finding& finding) {
  const auto if_seen = [&](const auto& part) { return finding.count > 0 ? Json(part) : Json(); };
  Json value = {{"change", name_of(finding.change)},
                {"pattern", finding.pattern != 0 ? Json(finding.pattern) : Json()},
                {"template", finding.template_text},
                {"count", finding.count},
                {"expected", finding.expected},
                {"file", if_seen(finding.file)},
                {"first_line", if_seen(finding.first_line)},
                {"last_file", if_seen(finding.last_file)},
                {"last_line", if_seen(finding.last_line)}};
  add_example(value, finding.example);
  value["trace"] = finding.trace;
  value["novelty"] = finding.novelty;
  Json& spans = value["spans"] = Json::array();
  for (const Surprise& span : finding.spans)
    spans.emplace_back(text_json(finding.example.substr(span.begin, span.end - span.begin)))
        .update({{"begin", span.begin}, {"end", span.end}});
  return value;
}

std::string highlighted(std::string_view line, std::span<const Surprise> spans) {
  static const bool colour = output_is_terminal() && std::getenv("NO_COLOR") == nullptr;
  std::string out;
  size_t done = 0;
  for (const Surprise& span : spans) {
    out += printable(line.substr(done, span.begin - done));
    out += colour ? "\x1b[1;31m" : "[[";
    out += printable(line.substr(span.begin, span.end - span.begin));
    out += colour ? "\x1b[0m" : "]]";
    done = span.end;
  }
  return out + printable(line.substr(done));
}

}  // namespace catena
