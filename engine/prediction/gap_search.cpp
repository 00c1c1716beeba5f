#include "engine/prediction/gap_search.h"

#include <bit>
#include <cmath>
#include <functional>

#include "engine/prediction/limits.h"

namespace catena {
namespace {

// A path that is no seed is followed while it is this likely, and among the likeliest so many.
constexpr double kLeastProbability = 1e-3;
constexpr size_t kBeam = 24;
constexpr size_t kRecalledSeeds = 16;
static_assert(kRecalledSeeds + GapSearch::kMaxWords <= 64);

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
                    std::span<const std::string_view> whole_words, size_t count,
                    std::vector<Filler>& fillers) {
  const ByteModel model(records_);
  width_ =
      std::max<size_t>(1, (std::min<size_t>(count, kMostCandidates) + kFillers - 1) / kFillers);
  History history = History::of_line(left);
  if (left.empty()) history.known = 0;  // then the gap need not begin a line
  if (paths_.empty()) paths_.resize(1);
  paths_[0] = {{1, 0, 0, 0}, model.look_up(history)};
  used_ = 1;
  finalists_.clear();
  choose_seeds(model, recalled, whole_words);

  size_t longest =
      std::min<size_t>(records_.vocabulary.most_bytes(), records_.lengths->targets.size());
  while (longest > 1 && length_share(*records_.lengths, longest) < 0.005) --longest;
  for (uint32_t length = 0, path = 0; path < used_; ++length) {
    steps_.clear();
    for (; path < used_; ++path) propose(model, path, length, length < longest);
    const auto unseeded = std::partition(steps_.begin(), steps_.end(), std::mem_fn(&Step::seeds));
    keep_best(steps_, unseeded, kBeam * width_, &Step::probability);
    take_steps(model, length + 1);
  }
  fit_right(model, right);
  collect(recalled, fillers);
}

// A recalled category is promising if its edges are heavy and its first byte suits the left text.
void GapSearch::choose_seeds(const ByteModel& model, std::span<const Recall::Scored> recalled,
                             std::span<const std::string_view> whole_words) {
  for (const Recall::Scored& scored : recalled) records_.vocabulary.prefetch(scored.category);
  model.forecast(paths_[0].context, 1e-3F, forecast_);
  seeds_.clear();
  for (const Recall::Scored& scored : recalled) {
    const std::string_view text = records_.vocabulary.text(scored.category);
    const float fit = std::sqrt(forecast_.probability[static_cast<uint8_t>(text[0])] + 1e-4F);
    seeds_.push_back({text, scored.sum * fit * std::sqrt(fit), false});
  }
  keep_best(seeds_, seeds_.begin(), kRecalledSeeds, &Seed::promise);
  for (const std::string_view word : whole_words) seeds_.push_back({word, 0, true});
  paths_[0].seeds = seeds_.empty() ? 0 : ~0ULL >> (64 - seeds_.size());
}

// Adds the steps worth taking from a path of `length` bytes. The empty path has its forecast.
void GapSearch::propose(const ByteModel& model, uint32_t path, size_t length, bool freely) {
  Path& from = paths_[path];
  const double least_probability = kLeastProbability / (width_ * width_);
  const size_t first = steps_.size();
  freely = freely && from.probability >= least_probability;
  if (freely) {
    if (length > 0) from.context = model.look_up(from.context.history);
    const auto least = static_cast<float>(least_probability / from.probability);
    if (length > 0) model.forecast(from.context, std::min(3 * least, 1.F), forecast_);
    for (const uint8_t byte : std::span(forecast_.bytes).first(forecast_.size))
      if (const float p = forecast_.probability[byte]; p >= least)
        steps_.push_back({from.probability * p, 0, path, byte});
  }
  for (uint64_t bits = from.seeds; bits != 0; bits &= bits - 1) {
    const std::string_view text = seeds_[std::countr_zero(bits)].text;
    if (text.size() <= length) continue;
    const auto byte = static_cast<uint8_t>(text[length]);
    auto step = std::ranges::find(steps_.begin() + first, steps_.end(), byte, &Step::byte);
    if (step == steps_.end()) step = steps_.insert(step, {0, 0, path, byte});
    step->seeds |= bits & -bits;
  }
  if (!freely && length > 0 && steps_.size() > first)
    from.context = model.look_up(from.context.history);
}

// Turns the steps into paths of `length` bytes, and those that could fill the gap into finalists.
void GapSearch::take_steps(const ByteModel& model, uint32_t length) {
  const float usual_share = length_share(*records_.lengths, length);
  if (paths_.size() < used_ + steps_.size()) paths_.resize(used_ + steps_.size());
  for (const Step& step : steps_) {
    Path& path = paths_[used_];
    const Path& parent = paths_[step.parent];
    static_cast<Step&>(path) = step;
    const History& history = parent.context.history;
    path.probability = parent.probability * model.probability(parent.context, step.byte) *
                       line_end_factor(*records_.line_ends, history.column, step.byte);
    if (path.probability < 1e-9) continue;
    path.context.history = history.after(step.byte);
    model.prefetch(path.context.history);

    bool is_seed = false, is_word = false;
    for (uint64_t bits = step.seeds; bits != 0; bits &= bits - 1) {
      const Seed& seed = seeds_[std::countr_zero(bits)];
      is_seed |= seed.text.size() == length;
      is_word |= seed.text.size() == length && seed.is_word;
    }
    const float share = is_word ? std::max(usual_share, kWordShare) : usual_share;
    const double prior = path.probability * share;
    if (is_seed || share > 0.2F || prior * width_ * width_ > kLeastProbability / 4)
      finalists_.push_back({used_, length, is_word, share, prior, 1, {path.context.history}});
    ++used_;
  }
}

// Contexts that lie wholly in the right text are the same for every finalist, so each finalist
// follows only those that reach back into the gap, and soon has none.
void GapSearch::fit_right(const ByteModel& model, std::string_view right) {
  History shared;
  double hopeless = 1e5;  // a finalist is dropped once the best is this many times as likely
  for (const uint8_t byte : right.substr(0, model.order())) {
    const float shorter = model.probability(model.look_up(shared), byte);
    const uint32_t first_table = model.first_table_beyond(shared.known);
    shared = shared.after(byte);
    shared.column = LineEnds::kColumns - 1;
    for (Finalist& finalist : finalists_)
      finalist.context = model.look_up(finalist.context.history, first_table);
    double best = 0;
    for (Finalist& finalist : finalists_) {
      finalist.right_fit *= model.probability(finalist.context, byte, shorter) / shorter;
      finalist.context.history = finalist.context.history.after(byte);
      model.prefetch(finalist.context.history);
      best = std::max(best, finalist.odds());
    }
    if (width_ > 1) continue;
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
    fillers.push_back({category == kNoCategory ? std::ranges::find(seeds_, text_, &Seed::text)->text
                                               : vocabulary.text(category),
                       category, paths_[finalist.path].probability, finalist.right_fit,
                       scored == recalled.end() ? 0 : static_cast<float>(scored->score()),
                       finalist.length_share, static_cast<float>(vocabulary[category].frequency)});
    if (fillers.size() == kFillers * width_) return;
  }
}

}  // namespace catena
