#include "engine/api/evaluate.h"

#include "engine/evaluation/evaluator.h"
#include "engine/input/months.h"
#include "engine/prediction/limits.h"
#include "engine/training/resume/overlap.h"
#include "store/error.h"

namespace catena {

std::vector<Option> evaluation_options(EvaluateRequest& request) {
  const auto set_by = [&request](std::string_view text) {
    request.by = text == "file" ? Breakdown::By::kFile : Breakdown::By::kMonth;
  };
  std::vector<Option> options = {
      count_option("top", request.options.top, kMostCandidates,
                   "The k of the top-k measures, and the words on offer while typing [5]"),
      count_option(
          "keys-every", request.options.keys_every, UINT32_MAX,
          "Simulate typing in one episode of N; 1 is exact and slow [32, after the first 8,192]"),
      threads_option(request.options.threads),
      {.name = "by",
       .value_name = "TEXT",
       .help = "Also give the results of each file or month",
       .set = set_by,
       .choices = {"file", "month"}}};
  options.append_range(input_options(request.reading));
  return options;
}

EvaluateResult evaluate(const Model& stored, const EvaluateRequest& request,
                        const OnProgress& on_progress) {
  const TextSource& source = request.source;
  check_source(source, request.reading);
  const InputOptions reading = stored.reading(request.reading);
  if (source.texts && request.by)
    throw UsageError("files can be evaluated by file or by month, and texts by neither");
  if (!source.texts) check_inputs(source.files, reading);

  std::optional<MutableModel> copy;
  const Model& model = request.adapt ? copy.emplace(Store::scratch(*request.adapt)) : stored;
  Evaluator evaluator(model, request.options);
  if (copy) evaluator.adapt(*copy);

  EvaluateResult result{.grouped = request.by.has_value(),
                        .breakdown = Breakdown(request.by.value_or(Breakdown::By::kMonth))};
  evaluator.on_document = [&](const Document& document, const Tally& tally) {
    if (request.by == Breakdown::By::kMonth && document.month.empty())
      fail_unknown_month(document.file);
    result.breakdown.add(document, tally);
  };
  if (request.keep_targets)
    evaluator.on_episode = std::bind_front(&TargetResults::add, &result.targets, std::cref(model));
  InputProgress progress;
  evaluator.on_slice = [&] { on_progress(progress); };  // one read can be a second of work

  Overlap overlap(model, evaluator);
  WatchedSink sink(overlap, [&](const InputProgress& now) { on_progress(progress = now); });
  source.texts ? read_texts(source.texts, sink) : read_text(source.files, reading, sink);
  result.total = evaluator.total();
  if (result.total.episodes == 0) throw Error("the input holds no text to evaluate");
  const Overlap::Result learned = overlap.finish();
  result.share_in_training = learned.share();
  result.first_file_in_training = learned.first_learned_file;
  return result;
}

}  // namespace catena
