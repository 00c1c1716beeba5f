#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace catena {

// One piece of a log line or of a template. Its text belongs to whoever holds the line or template.
struct LogToken {
  enum class Kind : uint8_t {
    kWord,
    kName,  // a word made of parts, such as "mail.example.org" or "www-data"
    kSign,  // punctuation, or the unit after a number
    kSlot,  // in a line, a value; in a template, the place of one
  };

  bool is_word() const { return kind <= Kind::kName; }
  bool is_slot() const { return kind == Kind::kSlot; }
  bool is(char sign) const { return kind == Kind::kSign && text.size() == 1 && text[0] == sign; }

  std::string_view text{};  // empty for a template's slot
  uint32_t hash = 0;        // of the text; 0 for a slot
  Kind kind = Kind::kSlot;
  bool spaced = false;  // white space stands before it
  uint8_t words = 0;    // the most words that a slot has held
  uint8_t values = 0;   // and the most values
};

using LogTokens = std::span<const LogToken>;

// A line is cut into no more tokens than this, over no more bytes. The rest is one value.
constexpr size_t kMaxLogTokens = 768;
constexpr size_t kMaxLogLineBytes = 8192;
constexpr size_t kMaxExampleBytes = 1024;

uint32_t hash_of_word(std::string_view text);
// One bit for each word. A template can fit a line only if the line has nearly all of its bits.
uint64_t signature_of(LogTokens tokens);
// With "<*>" for each slot, and one space for each run of white space.
std::string template_text(LogTokens tokens);

// A template as it is stored. docs/internals/patterns.md has the format.
std::string encode_template(LogTokens tokens);
// The tokens point into `bytes`. Throws if they are no template.
void decode_template(std::string_view bytes, std::vector<LogToken>& tokens);

// How often and when a pattern was seen. Time is the number of lines learned.
struct PatternCounts {
  // Lines come in bursts, so the windows that hold a pattern say more of its rate than its lines.
  static constexpr uint64_t kWindowLines = 32;

  uint64_t lines = 0;
  uint64_t windows = 0;
  uint64_t last_seen = 0;
  // Shared by the patterns that came from the same log. It is the id of the first of them.
  uint64_t source = 0;
};

// One kind of log message.
struct Pattern {
  uint64_t id;  // what users see; never used again. 0 in a free record
  uint64_t signature;
  PatternCounts counts;
  uint64_t block;  // holds the template, then the example. In a free record, the next free one
  uint32_t template_bytes;
  uint32_t example_bytes;
};
static_assert(sizeof(Pattern) == 64);

}  // namespace catena
