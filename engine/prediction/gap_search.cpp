#include "engine/prediction/gap_search.h"

#include <bit>
#include <cmath>
#include <functional>

#include "engine/contexts/text_scorer.h"

namespace catena {
namespace {

// A path that is no lead is followed while it is this likely, and among the likeliest so many.
constexpr double kLeastProbability = 1e-3;
constexpr size_t kBeam = 24;
constexpr size_t kRecalledLeads = 16;
constexpr size_t kFillers = 12;
static_assert(kRecalledLeads + GapSearch::kMaxWords <= 64);

// Whole words are rare among a model's own targets, but they are what people leave out.
constexpr float kWordShare = 0.3F;

// Keeps the `count` greatest of [first, end()).
template <class Item, class Key>
void keep_best(std::vector<Item>& items, typename std::vector<Item>::iterator first, size_t count,
               Key key) {
  const auto end = first + std::min<size_t>(items.end() - first, count);
  std::ranges::nth_element(first, end, items.end(), std::greater{}, key);
  items.erase(end, items.end());
}

// TextScorer's shift between space and line feed, roughly, without a second look at the counts.
double line_end_factor(const LineEnds& line_ends, uint32_t column, uint8_t byte) {
  constexpr float kEven = 2;  // the log odds at which the two are about as likely
  const float log_odds = line_ends.log_odds[column];
  if (byte == '\n') return std::exp(std::min(log_odds, kEven));
  return byte == ' ' && log_odds > kEven ? std::exp(kEven - log_odds) : 1;
}

}  // namespace

void GapSearch::run(std::string_view left, std::string_view right,
                    std::span<const Recall::Scored> recalled,
                    std::span<const std::string_view> whole_words, std::vector<Filler>& fillers) {
  const TextScorer start(records_, left);
  const ByteModel& model = start.model();
  if (paths_.empty()) paths_.resize(1);
  paths_[0] = {{1, 0, 0, 0}, start.column(), left.empty() ? model.context() : start.context()};
  used_ = 1;
  finalists_.clear();
  choose_leads(model, recalled, whole_words);

  size_t longest =
      std::min<size_t>(records_.vocabulary.most_bytes(), records_.lengths->targets.size());
  while (longest > 1 && length_share(*records_.lengths, longest) < 0.005) --longest;
  for (uint32_t length = 0, path = 0; path < used_; ++length) {
    steps_.clear();
    for (; path < used_; ++path) propose(model, path, length, length < longest);
    const auto unled = std::partition(steps_.begin(), steps_.end(), std::mem_fn(&Step::leads));
    keep_best(steps_, unled, kBeam, &Step::probability);
    take_steps(model, length + 1);
  }
  fit_right(model, right);
  collect(recalled, fillers);
}

// A recalled category is promising if its edges are heavy and its first byte suits the left text.
void GapSearch::choose_leads(const ByteModel& model, std::span<const Recall::Scored> recalled,
                             std::span<const std::string_view> whole_words) {
  for (const Recall::Scored& scored : recalled) records_.vocabulary.prefetch(scored.category);
  model.forecast(paths_[0].context, 1e-3F, forecast_);
  leads_.clear();
  for (const Recall::Scored& scored : recalled) {
    const std::string_view text = records_.vocabulary.text(scored.category);
    const float fit = std::sqrt(forecast_.probability[static_cast<uint8_t>(text[0])] + 1e-4F);
    leads_.push_back({text, scored.sum * fit * std::sqrt(fit), false});
  }
  keep_best(leads_, leads_.begin(), kRecalledLeads, &Lead::promise);
  for (const std::string_view word : whole_words) leads_.push_back({word, 0, true});
  paths_[0].leads = leads_.empty() ? 0 : ~0ULL >> (64 - leads_.size());
}

// Adds the steps worth taking from a path of `length` bytes. The empty path has its forecast.
void GapSearch::propose(const ByteModel& model, uint32_t path, size_t length, bool freely) {
  const Path& from = paths_[path];
  const size_t first = steps_.size();
  if (freely && from.probability >= kLeastProbability) {
    const auto least = static_cast<float>(kLeastProbability / from.probability);
    if (length > 0) model.forecast(from.context, std::min(3 * least, 1.F), forecast_);
    for (const uint8_t byte : std::span(forecast_.bytes).first(forecast_.size))
      if (const float p = forecast_.probability[byte]; p >= least)
        steps_.push_back({from.probability * p, 0, path, byte});
  }
  for (uint64_t bits = from.leads; bits != 0; bits &= bits - 1) {
    const std::string_view text = leads_[std::countr_zero(bits)].text;
    if (text.size() <= length) continue;
    const auto byte = static_cast<uint8_t>(text[length]);
    auto step = std::ranges::find(steps_.begin() + first, steps_.end(), byte, &Step::byte);
    if (step == steps_.end()) step = steps_.insert(step, {0, 0, path, byte});
    step->leads |= bits & -bits;
  }
}

// Turns the steps into paths of `length` bytes, and those that could fill the gap into finalists.
void GapSearch::take_steps(const ByteModel& model, uint32_t length) {
  const float usual_share = length_share(*records_.lengths, length);
  if (paths_.size() < used_ + steps_.size()) paths_.resize(used_ + steps_.size());
  for (const Step& step : steps_) {
    Path& path = paths_[used_];
    const Path& parent = paths_[step.parent];
    static_cast<Step&>(path) = step;
    path.probability = parent.probability * model.step(parent.context, step.byte, path.context) *
                       line_end_factor(*records_.line_ends, parent.column, step.byte);
    path.column = TextScorer::column_after(parent.column, step.byte);
    if (path.probability < 1e-9) continue;

    bool is_lead = false, is_word = false;
    for (uint64_t bits = step.leads; bits != 0; bits &= bits - 1) {
      const Lead& lead = leads_[std::countr_zero(bits)];
      is_lead |= lead.text.size() == length;
      is_word |= lead.text.size() == length && lead.is_word;
    }
    const float share = is_word ? std::max(usual_share, kWordShare) : usual_share;
    const double prior = path.probability * share;
    if (is_lead || share > 0.2F || prior > kLeastProbability / 4)
      finalists_.push_back({used_, length, is_word, share, prior, 1});
    ++used_;
  }
}

// Contexts that lie wholly in the right text are the same for every finalist, so each finalist
// follows only those that reach back into the gap, and soon has none.
void GapSearch::fit_right(const ByteModel& model, std::string_view right) {
  std::array<Context, 2> shared = {model.context()};
  shared[0].known = model.order();  // as they are for the finalists
  if (paths_.size() < 2 * used_) paths_.resize(2 * used_);
  double hopeless = 1e5;  // a finalist is dropped once the best is this many times as likely
  for (uint32_t at = 0; at < std::min<size_t>(right.size(), model.order()); ++at) {
    const float lower = model.step(shared[at % 2], right[at], shared[1 - at % 2]);
    const uint32_t from = at % 2 * used_, to = used_ - from;
    double best = 0;
    for (Finalist& finalist : finalists_) {
      finalist.right_fit *= model.step(paths_[from + finalist.path].context, right[at],
                                       paths_[to + finalist.path].context, at + 1, lower) /
                            lower;
      best = std::max(best, finalist.odds());
    }
    std::erase_if(finalists_,
                  [&](const Finalist& finalist) { return finalist.odds() * hopeless < best; });
    hopeless = std::max(hopeless * 0.3, 1e3);
  }
}

// Adds the best finalists that are categories or whole words.
void GapSearch::collect(std::span<const Recall::Scored> recalled, std::vector<Filler>& fillers) {
  const Vocabulary& vocabulary = records_.vocabulary;
  std::ranges::sort(finalists_, std::greater{}, &Finalist::odds);
  for (const Finalist& finalist : finalists_) {
    text_.resize(finalist.bytes);
    for (uint32_t at = finalist.path, i = finalist.bytes; i > 0; at = paths_[at].parent)
      text_[--i] = static_cast<char>(paths_[at].byte);
    const CategoryId category = vocabulary.find(text_);
    if (category == kNoCategory && !finalist.is_word) continue;

    const auto scored = std::ranges::find(recalled, category, &Recall::Scored::category);
    fillers.push_back({category == kNoCategory ? std::ranges::find(leads_, text_, &Lead::text)->text
                                               : vocabulary.text(category),
                       category, paths_[finalist.path].probability, finalist.right_fit,
                       scored == recalled.end() ? 0 : static_cast<float>(scored->score()),
                       finalist.length_share, static_cast<float>(vocabulary[category].frequency)});
    if (fillers.size() == kFillers) return;
  }
}

}  // namespace catena
