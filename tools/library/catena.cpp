#include <catena.h>

#include "engine/api/evaluate.h"
#include "engine/api/inspect.h"
#include "engine/api/predict.h"
#include "engine/api/train.h"
#include "store/names.h"

namespace catena::api {
namespace {

[[gnu::constructor]] void on_loading() { spell_names_for(FrontEnd::kLibrary); }

Size train_from(const TextSource& source, const std::filesystem::path& model,
                const Options& options) {
  TrainRequest request{model, source};
  std::vector<Option> known = training_options(request.plan, request.settings);
  known.push_back(threads_option(request.plan.threads));
  set_options(known, {std::from_range, options});
  const HistoryPoint point = catena::train(request).point;
  return {point.categories, point.edges, point.episodes};
}

}  // namespace

Size train(const std::filesystem::path& model, const std::vector<std::string>& files,
           const Options& options) {
  return train_from({.files = files}, model, options);
}

Size train_on_texts(const std::filesystem::path& model, std::vector<std::string> texts,
                    const Options& options) {
  const auto all_at_once = [&] { return std::exchange(texts, {}); };
  return train_from({.texts = all_at_once}, model, options);
}

struct Model::Opened : catena::Model {
  using catena::Model::Model;
};

Model::Model(const std::filesystem::path& path) : model_(std::make_shared<const Opened>(path)) {}

Size Model::size() const {
  const ModelSize size = size_of(*model_);
  return {size.categories, size.edges, size.episodes};
}

std::vector<std::string_view> Model::segment(std::string_view text) const {
  std::vector<std::string_view> categories;
  for (const Token& token : catena::segment(*model_, text)) {
    categories.push_back(text.substr(0, token.bytes));
    text.remove_prefix(token.bytes);
  }
  return categories;
}

std::vector<Candidate> Model::fill(std::string_view left, std::string_view right, int top) const {
  FillQueries queries(*model_, top);
  std::vector<Candidate> candidates;
  for (const auto& each : queries.answer(left, right))
    candidates.push_back({std::string(each.text), each.score});
  return candidates;
}

std::vector<Candidate> Model::complete(std::string_view prefix, int top, int words) const {
  CompleteQueries queries(*model_, top, words);
  std::vector<Candidate> candidates;
  for (const Completion& each : queries.answer(prefix))
    candidates.push_back({each.text, each.probability});
  return candidates;
}

Score Model::score(std::string_view line) const {
  const LineScore score = ScoreQueries(*model_).answer(line);
  return {score.bits_per_byte, score.novelty};
}

Evaluation Model::evaluate(const std::vector<std::string>& files, const Options& options) const {
  EvaluateRequest request{.source = {.files = files}};
  set_options(evaluation_options(request), {std::from_range, options});
  const EvaluateResult result = catena::evaluate(*model_, request);
  const Tally& total = result.total;
  return {total.episodes,
          total.matching(),
          total.coverage(),
          total.accuracy(),
          total.bytes > 0 ? std::optional(total.bits_per_byte()) : std::nullopt,
          result.share_in_training};
}

}  // namespace catena::api
