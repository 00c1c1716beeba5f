#include "engine/prediction/completer.h"

namespace catena {
namespace {

constexpr double kNegligible = 1e-7;
// Leaves room for the word being typed, and for one that the first of these bytes cuts.
constexpr size_t kRecentBytes = Completer::kMemory - 3 * kMaxWordBytes;

// Bounds the time of a query, whatever the model.
size_t most_paths(const CompletionOptions& options) {
  return (300 + 30 * options.top) * options.words;
}

}  // namespace

void require_counts(const Model& model, std::string_view job) {
  if (model.settings().order == 0)
    throw Error(
        "{} needs byte counts, and this model keeps none; train one with the default preset", job);
}

// Best first: a path is never likelier than its beginning, so the search can stop when no step
// beats the words already found.
const std::vector<Completion>& Completer::complete(std::string_view prefix,
                                                   const CompletionOptions& options) {
  const ByteModel model(model_.records());
  options_ = options;
  typed_ = trailing_word(prefix);
  least_ = kNegligible;
  found_.clear();
  steps_.clear();
  paths_.assign(1, {{options.starts_line ? History::of_line(prefix) : History::of(prefix)}, {}});
  paths_[0].in_word = !typed_.empty();
  expand(model, 0);

  while (!steps_.empty() && steps_[0].probability > least_ && paths_.size() < most_paths(options)) {
    std::pop_heap(steps_.begin(), steps_.end());
    const Step step = steps_.back();
    steps_.pop_back();
    Path& path = paths_.emplace_back(paths_[step.path]);
    path.probability *= model.probability(path.context, step.byte);
    path.context.history = path.context.history.after(step.byte);
    path.text += static_cast<char>(step.byte);
    if (take_character(path)) expand(model, paths_.size() - 1);
  }
  if (options.favour_recent && options.words == 1 && !typed_.empty())
    mix_in_recent_words(model, prefix.substr(0, prefix.size() - typed_.size()));
  found_.resize(std::min(found_.size(), options.top));
  return found_;
}

// People repeat themselves, above all in names that no model knows. So a word comes either from the
// model or from the text before it, and what has been typed of it says which is likelier.
void Completer::mix_in_recent_words(const ByteModel& model, std::string_view before) {
  constexpr double kSharePerUse = 0.0005;
  std::vector<std::string_view> endings;
  for (size_t at = before.size() - std::min(before.size(), kRecentBytes);
       (at = before.find(typed_, at)) != std::string_view::npos; ++at) {
    if (is_inside_word(before, at)) continue;
    const std::string_view word = before.substr(at, word_bytes(before.substr(at, kMaxWordBytes)));
    if (word.size() > typed_.size()) endings.push_back(word.substr(typed_.size()));
  }
  if (endings.empty()) return;

  double from_model = 1;
  for (History history = History::of_line(before); const uint8_t byte : typed_) {
    from_model *= model.probability(model.look_up(history), byte);
    history = history.after(byte);
  }
  const double total = from_model + kSharePerUse * endings.size();
  for (Completion& completion : found_) completion.probability *= from_model / total;
  for (const std::string_view ending : endings) finish(ending, kSharePerUse / total);
}

// Notes the path's last character, if it is whole by now. Returns whether the path goes on.
bool Completer::take_character(Path& path) {
  const std::string_view text = path.text, last = text.substr(path.whole_bytes);
  const Character character = first_character(last);
  if (character.code < 0) return std::ssize(last) <= U8_COUNT_TRAIL_BYTES(last[0]);
  path.whole_bytes = text.size();

  const Letter letter = letter_of(character.code);
  if (letter == Letter::kPart || (letter == Letter::kInner && path.in_word)) {
    path.in_word = true;
    return true;
  }
  const std::string_view before = text.substr(0, text.size() - last.size());
  if (path.in_word && !before.empty() && ++path.words == options_.words) {
    finish(before, path.probability);
    return false;
  }
  path.in_word = false;
  if (letter == Letter::kWhole && ++path.words == options_.words) {
    finish(text, path.probability);
    return false;
  }
  if (character.code == '\n' && path.words > 0) finish(before, path.probability);
  return !options_.this_word && (character.code >= ' ' || character.code == '\t');
}

void Completer::expand(const ByteModel& model, uint32_t index) {
  Path& path = paths_[index];
  path.context = model.look_up(path.context.history);
  model.forecast(path.context, std::min(least_ / path.probability, 0.02), forecast_);
  // Whatever ASCII sign ends the last word, the word is the same, so those steps are summed.
  const bool may_end = path.in_word && path.words + 1 == options_.words && !path.text.empty() &&
                       path.whole_bytes == path.text.size();
  double ending = 0;
  for (const uint8_t byte : std::span(forecast_.bytes).first(forecast_.size)) {
    const double probability = path.probability * forecast_.probability[byte];
    if (may_end && byte < 0x80 && letter_of(byte) == Letter::kNone) {
      ending += probability;
    } else if (probability > least_) {
      steps_.push_back({probability, index, byte});
      std::push_heap(steps_.begin(), steps_.end());
    }
  }
  if (ending > least_) finish(path.text, ending);
}

// Ways to the same word, such as " and" and ", and", are one completion under the first found.
void Completer::finish(std::string_view text, double probability) {
  std::string word = std::string(typed_) += text;
  if (word_bytes(word) <= typed_.size()) {
    word = text;
    while (!word.empty() && word_bytes(word) == 0) word.erase(0, first_character(word).size);
  }
  auto known = std::ranges::find(found_, word, &Completion::word);
  if (known == found_.end()) known = found_.insert(known, {std::string(text), std::move(word), 0});
  known->probability += probability;
  for (; known != found_.begin() && known[-1].probability < known->probability; --known)
    std::iter_swap(known, known - 1);
  if (found_.size() >= options_.top)
    least_ = std::max(least_, found_[options_.top - 1].probability);
}

}  // namespace catena
