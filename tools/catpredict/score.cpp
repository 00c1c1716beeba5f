#include <format>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/input/line_sink.h"
#include "store/error.h"
#include "store/parallel.h"
#include "tools/catpredict/verbs.h"
#include "tools/cli/log_views.h"
#include "tools/cli/views.h"
#include "tools/cli/watched_sink.h"

namespace catena {
namespace {

// Gathers the lines of each read, scores them on all threads, and prints them in order.
class ScoredLines : public LineSink {
 public:
  ScoredLines(const Model& model, const PredictRequest& request)
      : LineSink(std::bind_front(&ScoredLines::add, this)), queries_(model), request_(request) {}

  void tick(const InputProgress& /*progress*/) override { flush(); }

  void finish() {
    flush();
    for (const auto& [novelty, row] : oddest_) print_line(row);
  }

 private:
  struct Line {
    std::string text;
    std::string file;
    uint64_t number;
    double novelty = 0;
    std::string row{};  // empty if it is not to be printed
  };

  void add(std::string_view text, const Document& document, uint64_t number) {
    lines_.push_back({std::string(text), document.file, number});
    if (lines_.size() == 16'384) flush();
  }

  void flush() {
    constexpr size_t kSlice = 64;
    in_parallel((lines_.size() + kSlice - 1) / kSlice, request_.filter.records.threads,
                [&](size_t slice, size_t) {
                  for (size_t i = slice * kSlice; i < std::min((slice + 1) * kSlice, lines_.size());
                       ++i)
                    score(lines_[i]);
                });
    for (Line& line : lines_) {
      if (line.row.empty()) continue;
      if (request_.oddest == 0) {
        print_line(line.row);
      } else {
        oddest_.emplace(line.novelty, std::move(line.row));
        if (oddest_.size() > request_.oddest) oddest_.erase(std::prev(oddest_.end()));
      }
    }
    lines_.clear();
  }

  void score(Line& line) const {
    const LineScore score = queries_.answer(line.text);
    line.novelty = score.novelty;
    const bool is_full = !oddest_.empty() && oddest_.size() == request_.oddest;
    if (score.novelty < request_.threshold || (is_full && score.novelty <= oddest_.rbegin()->first))
      return;
    if (request_.json) {
      Json row = {{"file", line.file}, {"line", line.number}};
      row.update(json_of(line.text, score));
      line.row = dump(row);
    } else {
      line.row = std::format("{:5.2f}  {}{}: {}", score.novelty,
                             request_.inputs.size() > 1 ? printable(line.file) + ":" : "",
                             line.number, highlighted(line.text, score.spans));
    }
  }

  ScoreQueries queries_;
  const PredictRequest& request_;
  std::vector<Line> lines_;
  std::multimap<double, std::string, std::greater<>> oddest_;
};

}  // namespace

void run_score(const Model& model, const PredictRequest& request) {
  ScoredLines lines(model, request);
  try {
    InputOptions reading = model.reading(request.filter.records.reading);
    reading.is_log = true;
    read_watched(request.inputs, reading, lines,
                 request.quiet || (request.oddest == 0 && output_is_terminal()));
  } catch (const Error&) {
    lines.finish();  // what came before a bad record keeps its results
    throw;
  }
  lines.finish();
}

}  // namespace catena
