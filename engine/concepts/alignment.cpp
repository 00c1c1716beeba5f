#include "engine/concepts/alignment.h"

#include <algorithm>

#include "engine/concepts/log_line.h"

namespace catena {
namespace {

using Excuse = Difference::Excuse;

Stretch stretch_of(LogTokens tokens, size_t begin, size_t end) {
  Stretch stretch{tokens.subspan(begin, end - begin), begin};
  for (const LogToken& token : stretch.tokens) {
    stretch.words += token.is_word();
    stretch.values += token.values;
    stretch.room += token.words;
  }
  return stretch;
}

// Whether the stretch has words in the message.
bool overlaps(const Stretch& stretch, MessageSpan message) {
  for (size_t i = 0; i < stretch.tokens.size(); ++i)
    if (stretch.tokens[i].is_word() && message.holds(stretch.begin + i)) return true;
  return false;
}

bool is_in_header(const Stretch& stretch, MessageSpan message) {
  // A record's fields come in any order, and a longer one may be the text of an error.
  const bool is_short = !message.in_record || stretch.words <= 2;
  return stretch.words == 0 || (is_short && !overlaps(stretch, {message.begin, SIZE_MAX}));
}

// Whether the slots of one side have room for the words of the other. A slot that has held several
// words takes some more, unless it ends the line, where any remark could have been added.
bool holds(const Stretch& slots, const Wording& wording, const Stretch& other) {
  const bool ends_line = slots.begin + slots.tokens.size() == wording.tokens.size();
  const bool stretches = !ends_line && std::ranges::any_of(slots.tokens, [](const LogToken& t) {
    return t.words > 1;
  });
  const uint32_t room =
      stretches ? std::max(slots.room, std::min(slots.room + 2, 12U)) : slots.room;
  return slots.words == 0 && other.words + other.room <= room;
}

// Such as a host or a file.
bool is_one_dotted_name(const Stretch& stretch) {
  if (stretch.words != 1) return false;
  const std::string_view word = std::ranges::find_if(stretch.tokens, &LogToken::is_word)->text;
  const size_t dot = word.rfind('.');
  return dot != word.npos && !is_capitals(word.substr(dot + 1));
}

// Whether one side has a word or two just where the other has values.
bool stands_for_values(const Stretch& side, const Stretch& other) {
  if (other.words > 0 || side.words > 2) return false;
  uint32_t ports = 0;  // "host:80" is one value
  for (size_t i = 2; i < side.tokens.size(); ++i)
    ports += side.tokens[i - 2].is_word() && side.tokens[i - 1].is(':') && !side.tokens[i].spaced &&
             side.tokens[i].values > 0;
  const auto signs = [](const Stretch& stretch) {
    return std::ranges::count(stretch.tokens, LogToken::Kind::kSign, &LogToken::kind);
  };
  return side.words + side.values - ports <= other.values + other.room &&
         signs(side) >= signs(other);
}

bool is_alike(const LogToken& a, const LogToken& b) {
  return a.spaced == b.spaced && a.is_slot() == b.is_slot() && a.hash == b.hash;
}

uint8_t most(uint32_t a, uint32_t b) { return std::min<uint32_t>(std::max(a, b), UINT8_MAX); }

// Builds a template that fits two sides, and notes which of our tokens fill each slot.
class TemplateBuilder {
 public:
  explicit TemplateBuilder(std::vector<LogTokens>* fillers) : fillers_(fillers) {}

  // Keeps the signs and slots that both begin and end with, and makes one slot of the rest.
  void add_between(LogTokens ours, LogTokens theirs) {
    const auto pairs_off = [](const LogToken& a, const LogToken& b) {
      const auto fills = [](const LogToken& token) { return token.kind != LogToken::Kind::kSign; };
      return is_alike(a, b) || (a.spaced == b.spaced && fills(a) && fills(b));
    };
    const size_t shorter = std::min(ours.size(), theirs.size());
    size_t front = 0, back = 0;
    while (front < shorter && pairs_off(ours[front], theirs[front])) ++front;
    while (front + back < shorter && pairs_off(ours.rbegin()[back], theirs.rbegin()[back])) ++back;
    const bool is_uneven = front + back < std::max(ours.size(), theirs.size());
    if (is_uneven) {
      // The new slot takes in its neighbours, since nothing would tell where it ends.
      const auto varies = [](const LogToken& a, const LogToken& b) {
        return a.is_slot() || !is_alike(a, b);
      };
      while (front > 0 && varies(ours[front - 1], theirs[front - 1])) --front;
      while (back > 0 && varies(ours.rbegin()[back - 1], theirs.rbegin()[back - 1])) --back;
    }
    for (size_t i = 0; i < front; ++i) add_pair(ours[i], theirs[i]);
    if (is_uneven)
      add_slot(ours.subspan(front, ours.size() - front - back),
               theirs.subspan(front, theirs.size() - front - back));
    for (size_t i = back; i-- > 0;) add_pair(ours.rbegin()[i], theirs.rbegin()[i]);
  }

  void add_pair(const LogToken& ours, const LogToken& theirs) {
    if (ours.is_slot() || theirs.is_slot() || ours.hash != theirs.hash)
      return add_slot({&ours, 1}, {&theirs, 1});
    tokens.push_back(theirs);
  }

  std::vector<LogToken> tokens;

 private:
  void add_slot(LogTokens ours, LogTokens theirs) {
    const Stretch a = stretch_of(ours, 0, ours.size()), b = stretch_of(theirs, 0, theirs.size());
    tokens.push_back({.spaced = (theirs.empty() ? ours : theirs)[0].spaced,
                      .words = most(a.words + a.room, b.words + b.room),
                      .values = most(a.values, b.values)});
    if (fillers_ != nullptr) fillers_->push_back(ours);
  }

  std::vector<LogTokens>* fillers_;
};

}  // namespace

bool Stretch::has_alarm() const {
  return std::ranges::any_of(
      tokens, [](const LogToken& token) { return token.is_word() && is_alarming(token.text); });
}

void Wording::assign(LogTokens all) {
  tokens = all;
  message = find_message(all);
  words.clear();
  hashes.clear();
  for (size_t at = 0; at < all.size(); ++at) {
    if (!all[at].is_word()) continue;
    words.push_back(at);
    hashes.push_back(all[at].hash);
  }
}

void Alignment::compare(const Wording& ours, const Wording& theirs) {
  ours_ = &ours;
  theirs_ = &theirs;
  pair_words();
  support_ = 0;
  differences_.clear();
  for (size_t pair = 0; pair <= pairs_.size(); ++pair) {
    const auto [a, b] = stretches_before(pair);
    if (a.words + b.words > 0) differences_.push_back({a, b, excuse_for(a, b)});
    if (pair < pairs_.size() && ours.message.holds(pairs_[pair].first) &&
        theirs.message.holds(pairs_[pair].second))
      support_ += is_key(ours.tokens, pairs_[pair].first) ? 0.5 : 1;
  }
  // Records with the same message may differ in many of their other fields.
  const auto is_outside = [&](const Difference& difference) {
    return !overlaps(difference.ours, ours.message) && !overlaps(difference.theirs, theirs.message);
  };
  if (ours.message.in_record && support_ >= 1 && std::ranges::all_of(differences_, is_outside))
    support_ += pairs_.size();
}

// The longest common subsequence.
void Alignment::pair_words() {
  const std::vector<uint32_t>&a = ours_->hashes, &b = theirs_->hashes;
  const size_t shorter = std::min(a.size(), b.size());
  size_t front = 0, back = 0;
  while (front < shorter && a[front] == b[front]) ++front;
  while (front + back < shorter && a.rbegin()[back] == b.rbegin()[back]) ++back;

  const size_t rows = a.size() - front - back, columns = b.size() - front - back;
  lengths_.assign((rows + 1) * (columns + 1), 0);
  const auto length = [&](size_t i, size_t j) -> uint16_t& {
    return lengths_[i * (columns + 1) + j];
  };
  for (size_t i = rows; i-- > 0;)
    for (size_t j = columns; j-- > 0;)
      length(i, j) = a[front + i] == b[front + j] ? length(i + 1, j + 1) + 1
                                                  : std::max(length(i + 1, j), length(i, j + 1));

  pairs_.clear();
  const auto pair = [&](size_t i, size_t j) {
    pairs_.emplace_back(ours_->words[i], theirs_->words[j]);
  };
  for (size_t i = 0; i < front; ++i) pair(i, i);
  for (size_t i = 0, j = 0; i < rows && j < columns;) {
    if (a[front + i] == b[front + j]) {
      pair(front + i++, front + j++);
    } else {
      ++(length(i + 1, j) >= length(i, j + 1) ? i : j);
    }
  }
  for (size_t i = back; i > 0; --i) pair(a.size() - i, b.size() - i);
}

std::pair<Stretch, Stretch> Alignment::stretches_before(size_t pair) const {
  const bool is_last = pair == pairs_.size();
  return {stretch_of(ours_->tokens, pair == 0 ? 0 : pairs_[pair - 1].first + 1,
                     is_last ? ours_->tokens.size() : pairs_[pair].first),
          stretch_of(theirs_->tokens, pair == 0 ? 0 : pairs_[pair - 1].second + 1,
                     is_last ? theirs_->tokens.size() : pairs_[pair].second)};
}

Excuse Alignment::excuse_for(const Stretch& ours, const Stretch& theirs) const {
  const bool in_header =
      is_in_header(ours, ours_->message) && is_in_header(theirs, theirs_->message);
  if (!in_header && (ours.has_alarm() || theirs.has_alarm())) return Excuse::kNone;
  if (holds(theirs, *theirs_, ours) || holds(ours, *ours_, theirs)) return Excuse::kLearnedSlot;
  if (in_header) return Excuse::kHeader;
  if (stands_for_values(ours, theirs) || stands_for_values(theirs, ours)) return Excuse::kValue;
  if (is_one_dotted_name(ours) && is_one_dotted_name(theirs)) return Excuse::kNames;
  return Excuse::kNone;
}

bool Alignment::is_same_kind() const {
  double needed = 0;
  bool header_differs = false;
  for (const Difference& difference : differences_) {
    if (difference.excuse == Excuse::kNone) return false;
    header_differs |= difference.excuse == Excuse::kHeader;
    if (difference.excuse >= Excuse::kValue)
      needed += 2 * std::max(difference.ours.words, difference.theirs.words);
  }
  return support_ >= std::max(needed, header_differs ? 1.0 : 0.0);
}

std::vector<LogToken> Alignment::common_template(std::vector<LogTokens>* fillers) const {
  TemplateBuilder builder(fillers);
  for (size_t pair = 0; pair <= pairs_.size(); ++pair) {
    const auto [ours, theirs] = stretches_before(pair);
    builder.add_between(ours.tokens, theirs.tokens);
    if (pair < pairs_.size())
      builder.add_pair(ours_->tokens[pairs_[pair].first], theirs_->tokens[pairs_[pair].second]);
  }
  return std::move(builder.tokens);
}

}  // namespace catena
