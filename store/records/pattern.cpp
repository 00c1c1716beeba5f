#include "store/records/pattern.h"

#include <xxhash.h>

#include "store/error.h"

namespace catena {
namespace {

constexpr uint8_t kSpaced = 4;  // beside the kind, in a token's first byte
constexpr size_t kTokenBytes = 3;

}  // namespace

uint32_t hash_of_word(std::string_view text) {
  return static_cast<uint32_t>(XXH3_64bits(text.data(), text.size()));
}

uint64_t signature_of(LogTokens tokens) {
  uint64_t signature = 0;
  for (const LogToken& token : tokens)
    if (token.is_word()) signature |= uint64_t{1} << (token.hash >> 26);
  return signature;
}

std::string template_text(LogTokens tokens) {
  std::string text;
  for (const LogToken& token : tokens) {
    if (token.spaced) text += ' ';
    text += token.is_slot() ? "<*>" : token.text;
  }
  return text;
}

std::string encode_template(LogTokens tokens) {
  std::string bytes;
  for (const LogToken& token : tokens) {
    bytes += static_cast<char>(static_cast<uint8_t>(token.kind) | (token.spaced ? kSpaced : 0));
    bytes += static_cast<char>(token.is_slot() ? token.words : token.text.size() % 256);
    bytes += static_cast<char>(token.is_slot() ? token.values : token.text.size() / 256);
    if (!token.is_slot()) bytes += token.text;
  }
  return bytes;
}

void decode_template(std::string_view bytes, std::vector<LogToken>& tokens) {
  tokens.clear();
  while (!bytes.empty()) {
    if (bytes.size() < kTokenBytes || static_cast<uint8_t>(bytes[0]) >= 2 * kSpaced ||
        tokens.size() > 2 * kMaxLogTokens)
      throw CorruptData("a pattern's template is malformed");
    const uint8_t first = bytes[0], low = bytes[1], high = bytes[2];
    bytes.remove_prefix(kTokenBytes);
    LogToken& token = tokens.emplace_back();
    token.kind = LogToken::Kind(first % kSpaced);
    token.spaced = first >= kSpaced;
    if (token.is_slot()) {
      token.words = low;
      token.values = high;
      continue;
    }
    const size_t size = low + size_t{256} * high;
    if (size == 0 || size > bytes.size()) throw CorruptData("a pattern's template is cut short");
    token.text = bytes.substr(0, size);
    token.hash = token.is_word() || size > 1 ? hash_of_word(token.text) : token.text[0] & 0xff;
    bytes.remove_prefix(size);
  }
}

}  // namespace catena
