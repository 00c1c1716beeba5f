#include <catena.h>

#include "engine/prediction/gap_filler.h"
#include "engine/prediction/novelty.h"
#include "engine/prediction/segmenter.h"
#include "store/names.h"
#include "tools/library/jobs.h"

namespace catena::api {
namespace {

[[gnu::constructor]] void on_loading() { spell_names_for(FrontEnd::kLibrary); }

Size size_of(const Trained& trained) {
  return {trained.point.categories, trained.point.edges, trained.point.episodes};
}

}  // namespace

Size train(const std::filesystem::path& model, const std::vector<std::string>& files,
           const Options& options) {
  return size_of(train_model(model, {.files = files}, options, Watch()));
}

Size train_on_texts(const std::filesystem::path& model, std::vector<std::string> texts,
                    const Options& options) {
  const auto all_at_once = [&] { return std::exchange(texts, {}); };
  return size_of(train_model(model, {.next_texts = all_at_once}, options, Watch()));
}

struct Model::Opened : catena::Model {
  using catena::Model::Model;
};

Model::Model(const std::filesystem::path& path) : model_(std::make_shared<const Opened>(path)) {}

Size Model::size() const {
  return {model_->vocabulary().size(), model_->graph().size(), model_->records().clock->episodes};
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
  GapFiller filler(*model_);
  std::vector<Candidate> candidates;
  for (const auto& each : filler.fill(left, right, from_one_to(kMostCandidates, "top", top)))
    candidates.push_back({std::string(each.text), each.score});
  return candidates;
}

std::vector<Candidate> Model::complete(std::string_view prefix, int top, int words) const {
  require_counts(*model_, "completion");
  const CompletionOptions options{from_one_to(kMostCandidates, "top", top),
                                  from_one_to(kMostWords, "words", words)};
  Completer completer(*model_);
  std::vector<Candidate> candidates;
  for (const Completion& each : completer.complete(prefix, options))
    candidates.push_back({each.text, each.probability});
  return candidates;
}

Score Model::score(std::string_view line) const {
  require_counts(*model_, "scoring");
  const LineScore score = score_line(*model_, line);
  return {score.bits_per_byte, score.novelty};
}

Evaluation Model::evaluate(const std::vector<std::string>& files, const Options& options) const {
  const Evaluated result = evaluate_model(*model_, {.files = files}, options, Watch());
  const Tally& total = result.total;
  return {total.episodes,
          total.matching(),
          total.coverage(),
          total.accuracy(),
          total.bytes > 0 ? std::optional(total.bits_per_byte()) : std::nullopt,
          result.overlap.share()};
}

}  // namespace catena::api
