#include "tools/library/jobs.h"

#include "engine/training/trainer.h"
#include "store/error.h"
#include "tools/cli/input_options.h"
#include "tools/cli/training.h"
#include "tools/cli/watched_sink.h"

namespace catena {
namespace {

constexpr size_t kSliceBytes = 64 << 10;

// No files would otherwise mean standard input, which is not a library's to take unasked.
void check(const TextSource& source, const InputOptions& reading) {
  if (source.files.empty() == !source.next_texts)
    throw UsageError("give either files, at least one, or texts");
  if (source.next_texts &&
      !(reading.fields.empty() && (reading.encoding + reading.months + reading.skip_months).empty()))
    throw UsageError("an encoding, a field or months apply to files; texts are taken as they are");
}

template <class NextTexts>
void feed(const NextTexts& next_texts, TextSink& sink) {
  InputProgress progress;
  for (bool more = true; more; sink.tick(progress)) {
    const std::vector<std::string> texts = next_texts();
    for (const std::string& text : texts) pass_document(text, progress, sink);
    more = !texts.empty();
  }
}

}  // namespace

void Watch::operator()(const InputProgress& progress) {
  using Clock = std::chrono::steady_clock;
  if (!look_ || Clock::now() - last_ < std::chrono::milliseconds(100)) return;
  look_(progress);
  last_ = Clock::now();
}

void pass_document(std::string_view text, InputProgress& progress, TextSink& sink) {
  static const Document document{"the texts", "", {.piped = true}};
  sink.begin_document(document);
  for (size_t at = 0; at < text.size(); at += kSliceBytes) {
    if (at > 0) sink.tick(progress);
    const std::string_view slice = text.substr(at, kSliceBytes);
    sink.text(slice);
    progress.done += slice.size();
  }
  sink.end_document();
}

uint32_t from_one_to(uint32_t most, std::string_view name, int64_t value) {
  if (value < 1 || value > most)
    throw UsageError("{} takes a number from 1 to {}, not {}", name, most, value);
  return value;
}

Trained train_model(const std::filesystem::path& path, const TextSource& source,
                    const Options& options, Watch watch) {
  TrainingPlan plan;
  SettingValues asked;
  parse_options(options, [&](CLI::App& app) {
    add_threads_option(app, plan.threads);
    add_training_options(app, plan, asked);
  });
  check(source, plan.reading);

  // The trainer must be asked to stop, and not thrown out of, to keep what it has learned.
  std::exception_ptr stop;
  const auto guarded = [&](const auto& call) -> decltype(call()) {
    try {
      if (!stop) return call();
    } catch (...) {
      stop = std::current_exception();
    }
    return decltype(call())();
  };
  plan.inputs = source.files;
  if (source.next_texts)
    plan.feed = [&](TextSink& sink) { feed([&] { return guarded(source.next_texts); }, sink); };

  MutableModel model(Store::open(path), asked);
  Trainer trainer(model, plan);
  Trained trained;
  InputProgress progress;
  trainer.on_progress = [&](const InputProgress& now) { progress = now; };
  trainer.on_pass = [&](uint32_t, const PassReport& pass) {
    trained.skipped_bytes += pass.skipped_bytes;
  };
  trainer.should_stop = [&] {
    guarded([&] { watch(progress); });
    return stop != nullptr;
  };
  trainer.run();
  if (stop) std::rethrow_exception(stop);
  trained.point = trainer.status();
  return trained;
}

Evaluated evaluate_model(const Model& model, const TextSource& source, const Options& options,
                         Watch watch, MutableModel* adapting) {
  EvaluationPlan plan;
  parse_options(options, [&](CLI::App& app) { add_evaluation_options(app, plan); });
  check(source, plan.reading);
  const InputOptions reading = model.reading(plan.reading);
  if (source.next_texts && !plan.by.empty())
    throw UsageError("files can be evaluated by file or by month, and texts by neither");

  Evaluator evaluator(model, plan.options);
  if (adapting != nullptr) evaluator.adapt(*adapting);
  InputProgress progress;
  evaluator.on_slice = [&] { watch(progress); };  // one read can be a second of work
  return run_evaluation(model, evaluator, plan, [&](TextSink& sink) {
    WatchedSink watched(sink, [&](const InputProgress& now) { watch(progress = now); });
    source.next_texts ? feed(source.next_texts, watched)
                      : read_text(source.files, reading, watched);
  });
}

}  // namespace catena
