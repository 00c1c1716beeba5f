#include "engine/api/records.h"

#include <ranges>
#include <utility>

#include "engine/api/predict.h"
#include "engine/input/text_records.h"
#include "engine/prediction/text_bits.h"
#include "store/error.h"
#include "store/names.h"
#include "store/parallel.h"

namespace catena {
namespace {

// Gathers the records of each read, scores them on all threads, and passes them on in order.
class RecordScorer : public TextRecordSink {
 public:
  RecordScorer(std::span<const Model* const> models, const RecordsRequest& request,
               const std::function<void(const ScoredRecord&)>& take, const OnProgress& on_progress,
               bool with_sources)
      : models_(models),
        request_(request),
        take_(take),
        on_progress_(on_progress),
        with_sources_(with_sources) {}

  void header(std::string_view source) override {
    if (with_sources_) batch_.push_back({{.source = std::string(source), .is_header = true}, {}});
  }

  void record(const TextRecord& record) override {
    if (with_sources_ && record.format == Format::markup)
      throw Error("{}: XML cannot be filtered; convert its records to JSON Lines",
                  record.document.file);
    ++count_;
    if (!request_.per_line || record.texts.empty()) return add(record, record.texts);
    for (std::string_view text : record.texts) {
      if (text.ends_with('\n')) text.remove_suffix(1);
      for (const auto part : std::views::split(text, '\n')) {
        const std::string_view line(part);
        add(record, {&line, 1});
      }
    }
  }

  void tick(const InputProgress& progress) override {
    // Long records come a few to a read, and must add up to work for every thread.
    const bool is_waiting = !progress.total || std::exchange(done_, progress.done) == progress.done;
    if (is_waiting || batch_.size() >= 4 * request_.threads) flush();
    on_progress_(progress);
  }

  void flush() {
    std::vector<Pending> batch = std::exchange(batch_, {});
    const size_t slice = std::max<size_t>(1, batch.size() / (16 * request_.threads));
    in_parallel((batch.size() + slice - 1) / slice, request_.threads, [&](size_t index, size_t) {
      for (Pending& each : batch | std::views::drop(index * slice) | std::views::take(slice))
        score(each);
    });
    batch_bytes_ = 0;
    for (const Pending& each : batch) take_(each.record);
  }

 private:
  struct Pending {
    ScoredRecord record;
    std::string text;  // the record's texts, a line each
  };

  void add(const TextRecord& record, std::span<const std::string_view> texts) {
    constexpr size_t kMostRecords = 16'384, kMostBytes = size_t{8} << 20;
    Pending& pending = batch_.emplace_back(
        ScoredRecord{count_, record.document.file, record.document.line, std::string(record.id)});
    for (const std::string_view text : texts)
      pending.text.append(pending.text.empty() ? "" : "\n").append(text);
    if (with_sources_) pending.record.source = record.source;
    if (with_sources_ && record.format == Format::json && !record.source.ends_with('\n'))
      pending.record.source += '\n';
    batch_bytes_ += pending.text.size() + pending.record.source.size();
    if (batch_.size() >= kMostRecords || batch_bytes_ >= kMostBytes) flush();
  }

  void score(Pending& pending) const {
    ScoredRecord& record = pending.record;
    record.bytes = pending.text.size();
    if (record.bytes == 0) return;
    record.repetitive = is_repetitive(pending.text);
    for (size_t i = 0; i < models_.size(); ++i) {
      const double bits = bits_of(*models_[i], pending.text) / record.bytes;
      if (i > 0 && bits >= record.bits_per_byte) continue;
      record.model = i;
      record.bits_per_byte = bits;
    }
  }

  std::span<const Model* const> models_;
  const RecordsRequest& request_;
  const std::function<void(const ScoredRecord&)>& take_;
  const OnProgress& on_progress_;
  bool with_sources_;
  std::vector<Pending> batch_;
  size_t batch_bytes_ = 0;
  uint64_t count_ = 0;
  uint64_t done_ = 0;
};

void read_texts_as_records(const NextTexts& next_texts, TextRecordSink& sink) {
  Document document{"the texts", ""};
  InputProgress progress;
  for (std::vector<std::string> texts; !(texts = next_texts()).empty(); sink.tick(progress)) {
    for (const std::string_view text : texts) {
      ++document.line;
      progress.done += text.size();
      sink.record({document, {&text, text.empty() ? 0U : 1U}, {}, text, Format::lines});
    }
  }
}

}  // namespace

std::vector<Option> records_options(RecordsRequest& request) {
  std::vector<Option> options = input_options(request.reading);
  options.push_back({"id-field", "NAME", "The field whose value identifies a record in the results",
                     [&request](std::string_view name) { request.id_field = name; }, "Input"});
  options.push_back(threads_option(request.threads));
  return options;
}

void score_records(std::span<const Model* const> models, const RecordsRequest& request,
                   const std::function<void(const ScoredRecord&)>& take,
                   const OnProgress& on_progress, bool with_sources) {
  check_source(request.source, request.reading);
  if (models.empty()) throw UsageError("give at least one {}", option_name("model"));
  InputOptions reading = request.reading;
  for (const Model* model : models) {
    require_counts(*model, "scoring");
    reading = model->reading(reading);
  }
  RecordScorer scorer(models, request, take, on_progress, with_sources);
  try {
    request.source.texts
        ? read_texts_as_records(request.source.texts, scorer)
        : read_text_records(request.source.files, reading, request.id_field, scorer);
  } catch (const Error&) {
    scorer.flush();
    throw;
  }
  scorer.flush();
}

}  // namespace catena
