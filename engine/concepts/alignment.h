#pragma once

#include <vector>

#include "engine/concepts/message.h"

namespace catena {

// A line or a template, with what comparing it needs.
class Wording {
 public:
  // The tokens must outlive their use here.
  void assign(LogTokens all);

  LogTokens tokens;
  std::vector<uint32_t> words;   // the places of the words among the tokens
  std::vector<uint32_t> hashes;  // of those words
  MessageSpan message;
};

// What one side has between two words that both sides have.
struct Stretch {
  // In a message, a word that says that something went wrong is never taken for a value.
  bool has_alarm() const;

  LogTokens tokens;
  size_t begin = 0;  // of the tokens, in their line or template
  uint32_t words = 0;
  uint32_t values = 0;
  uint32_t room = 0;  // for words, in its slots
};

// A place where two lines or templates have different words.
struct Difference {
  // Why the two may be one kind of message nevertheless, from the best reason to none.
  enum class Excuse { kLearnedSlot, kHeader, kValue, kNames, kNone };

  Stretch ours, theirs;
  Excuse excuse = Excuse::kNone;
};

// Two lines or templates, side by side along the most words that they have in the same order.
class Alignment {
 public:
  // Both must outlive the use of the results.
  void compare(const Wording& ours, const Wording& theirs);

  const std::vector<Difference>& differences() const { return differences_; }
  size_t shared_words() const { return pairs_.size(); }
  // How much the shared words say about the kind of message: those outside the message say
  // nothing, and the key before a value little.
  double support() const { return support_; }
  // Whether the differences are all excused, and few beside what is shared.
  bool is_same_kind() const;

  // The narrowest template that fits both. If asked, gives for each of its slots the tokens of
  // `ours` that fill it.
  std::vector<LogToken> common_template(std::vector<LogTokens>* fillers = nullptr) const;

 private:
  void pair_words();
  std::pair<Stretch, Stretch> stretches_before(size_t pair) const;
  Difference::Excuse excuse_for(const Stretch& ours, const Stretch& theirs) const;

  const Wording* ours_ = nullptr;
  const Wording* theirs_ = nullptr;
  std::vector<std::pair<uint32_t, uint32_t>> pairs_;  // the places of each shared word
  std::vector<Difference> differences_;
  std::vector<uint16_t> lengths_;
  double support_ = 0;
};

}  // namespace catena
