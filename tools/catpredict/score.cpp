#include <map>
#include <nlohmann/json.hpp>

#include "engine/input/line_sink.h"
#include "tools/catpredict/verbs.h"
#include "tools/shell/views.h"
#include "tools/shell/watched_sink.h"

namespace catena {
namespace {

// Surprising spans are in bold red on a terminal, and between brackets elsewhere.
std::string highlighted(std::string_view line, const LineScore& score) {
  static const bool colour = output_is_terminal() && std::getenv("NO_COLOR") == nullptr;
  std::string out;
  size_t done = 0;
  for (const Surprise& span : score.spans) {
    out += printable(line.substr(done, span.begin - done));
    out += colour ? "\x1b[1;31m" : "[[";
    out += printable(line.substr(span.begin, span.end - span.begin));
    out += colour ? "\x1b[0m" : "]]";
    done = span.end;
  }
  return out + printable(line.substr(done));
}

std::string row_for(std::string_view line, const LineScore& score, const Document& document,
                    uint64_t number, const PredictRequest& request) {
  if (request.json) {
    Json row = {{"file", document.file}, {"line", number}};
    row.update(json_of(line, score));
    return dump(row);
  }
  const std::string file = request.inputs.size() > 1 ? printable(document.file) + ":" : "";
  return fmt::format("{:5.2f}  {}{}: {}", score.novelty, file, number, highlighted(line, score));
}

}  // namespace

void run_score(const Model& model, const PredictRequest& request) {
  require_counts(model, "scoring");
  std::multimap<double, std::string, std::greater<>> oddest;
  LineSink lines([&](std::string_view line, const Document& document, uint64_t number) {
    const LineScore score = score_line(model, line);
    if (score.novelty < request.threshold) return;
    if (request.oddest == 0) return print_line(row_for(line, score, document, number, request));
    if (oddest.size() == request.oddest && score.novelty <= oddest.rbegin()->first) return;
    oddest.emplace(score.novelty, row_for(line, score, document, number, request));
    if (oddest.size() > request.oddest) oddest.erase(std::prev(oddest.end()));
  });
  read_watched(request.inputs, model.reading(request.reading), lines,
               request.quiet || (request.oddest == 0 && output_is_terminal()));
  for (const auto& [novelty, row] : oddest) print_line(row);
}

}  // namespace catena
