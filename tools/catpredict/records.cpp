#include <deque>
#include <format>
#include <nlohmann/json.hpp>

#include "engine/text/numbers.h"
#include "tools/catpredict/verbs.h"
#include "tools/cli/progress.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

// What has been printed is flushed after each read, so a tool keeps up with a live pipe.
OnProgress shown_on(Progress& progress) {
  return [&progress](const InputProgress& done) {
    flush_output();
    progress.update(done);
  };
}

RecordsRequest records_of(const PredictRequest& request) {
  RecordsRequest records = request.filter.records;
  records.source.files = request.inputs.empty() ? std::vector<std::string>{"-"} : request.inputs;
  return records;
}

// "a.jsonl:12 ID", as far as it is needed.
std::string place_of(const ScoredRecord& record, const PredictRequest& request) {
  return std::format("{}{}{}{}", request.inputs.size() > 1 ? printable(record.file) + ":" : "",
                     record.line, record.id.empty() ? "" : "  ", printable(record.id));
}

}  // namespace

void run_score_records(const Model& model, const PredictRequest& request) {
  Progress progress(request.quiet || output_is_terminal());
  const auto show = [&](const ScoredRecord& record) {
    request.json
        ? print_json(json_of(record))
        : print_line(std::format("{:5.2f}  {}", record.bits_per_byte, place_of(record, request)));
  };
  score_records(std::array{&model}, records_of(request), show, shown_on(progress));
}

void run_which(const PredictRequest& request) {
  std::deque<Model> opened;
  std::vector<const Model*> models;
  models.reserve(request.models.size());
  for (const std::string& path : request.models) models.push_back(&opened.emplace_back(path));
  RecordsRequest records = records_of(request);
  records.per_line = request.per == "line";
  Progress progress(request.quiet || output_is_terminal());
  const auto show = [&](const ScoredRecord& record) {
    request.json
        ? print_json(json_of(record, request.models))
        : print_line(std::format("{}\t{:.2f}\t{}",
                                 record.bytes == 0 ? "-" : printable(request.models[record.model]),
                                 record.bits_per_byte, place_of(record, request)));
  };
  score_records(models, records, show, shown_on(progress));
}

std::string run_filter(const Model& model, const PredictRequest& request) {
  FilterRequest filter = request.filter;
  filter.records = records_of(request);
  Progress progress(request.quiet || output_is_terminal());
  const auto write = [terminal = output_is_terminal()](std::string_view source) {
    if (!terminal) return print(source);
    for (const auto line :
         std::views::split(source.substr(0, source.find_last_not_of("\r\n") + 1), '\n'))
      print_line(printable(std::string_view(line)));
  };
  const FilterResult result = filter_records(model, filter, write, shown_on(progress));
  flush_output();
  return std::format("kept {} of {} records; of the rest, {} were empty and {} repetitive",
                     with_commas(result.kept), with_commas(result.records),
                     with_commas(result.empty), with_commas(result.repetitive));
}

}  // namespace catena
