#include "engine/tasks/examples/line_syntax.h"

#include <algorithm>
#include <charconv>

#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena::tasks {
namespace {

constexpr uint32_t kLargestIndex = 1U << 30;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = first_word(text);
  text.remove_prefix(word.size());
  skip_blanks(text);
  return word;
}

bool is_pair(std::string_view word) {
  const size_t colon = word.find_first_not_of("-0123456789");
  return word.starts_with("qid:") || (colon > 0 && colon < word.size() && word[colon] == ':');
}

[[noreturn]] void reject_pair(const Place& place, std::string_view word) {
  const size_t colon = word.find(':');
  if (!is_pair(word))
    throw BadRecord(place,
                    "expected INDEX:VALUE but found {}; a LIBSVM line is like \"1 3:0.5 7:2\"",
                    excerpt(word));
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), index);
  if (error != std::errc() || *end != ':' || index > kLargestIndex)
    throw BadRecord(place, "the index {} is not between 0 and {}; renumber the columns",
                    excerpt(word.substr(0, colon)), kLargestIndex);
  throw BadRecord(place, "at index {}, {}; correct it or remove the row", index,
                  number_complaint(word.substr(colon + 1)));
}

void reject_repeats(const Place& place, std::string_view pairs) {
  std::vector<uint32_t> indices;
  while (!pairs.empty()) {
    const std::string_view word = take_word(pairs);
    std::from_chars(word.begin(), word.end(), indices.emplace_back());
  }
  std::ranges::sort(indices);
  if (const auto twice = std::ranges::adjacent_find(indices); twice != indices.end())
    throw BadRecord(place, "the index {} occurs twice; keep one", *twice);
}

// Takes the labels off a LIBSVM line: all that comes before the first pair.
std::string_view take_labels(std::string_view& line) {
  const auto ends_label = [](char c) { return is_blank(c) || c == ','; };
  const char* pair = line.begin();
  while (pair != line.end() && !is_pair(first_word({pair, line.end()})))
    pair = std::find_if_not(std::find_if(pair, line.end(), ends_label), line.end(), ends_label);
  const std::string_view labels(line.begin(), pair);
  line.remove_prefix(labels.size());
  return labels;
}

// "1,4" is two labels.
std::vector<std::string_view> split_labels(const Place& place, std::string_view list) {
  std::vector<std::string_view> labels;
  for (list = bare_label(ascii::trimmed(list, ", \t")); !list.empty();) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    std::string_view rest = labels.emplace_back(ascii::trimmed(item));
    const bool is_quoted = bare_label(rest) != rest;
    take_word(rest);
    if (!is_quoted && !rest.empty()) reject_pair(place, first_word(rest));
  }
  return labels;
}

bool is_ascii(std::string_view text) {
  uint8_t all = 0;  // a loop that the compiler turns into vector code
  for (const char byte : text) all |= byte;
  return all < 0x80;
}

// Of the next label's prefix, which is no label in the middle of a word.
size_t find_label(std::string_view line) {
  size_t at = line.find(kLabelPrefix);
  while (at != std::string_view::npos && at > 0 &&
         (ascii::is_letter(line[at - 1]) || ascii::is_digit(line[at - 1])))
    at = line.find(kLabelPrefix, at + 1);
  return at;
}

constexpr std::string_view kLabelEnds[] = {",", ";", "\"", "”", "，", "、", kLabelPrefix};

// The size of the one of `signs` that `text` begins with, or 0.
size_t sign_bytes(std::string_view text, std::span<const std::string_view> signs) {
  const auto found = std::ranges::find_if(signs, [&](auto sign) { return text.starts_with(sign); });
  return found == signs.end() ? 0 : found->size();
}

// Takes the name that follows a label's prefix off `line`. `in_quotes` says that one came before.
std::string_view take_label(std::string_view& line, bool in_quotes) {
  size_t end = 0;
  for (const auto& [open, close] : kQuotes) {
    const size_t found = line.starts_with(open) ? line.find(close, open.size()) : line.npos;
    if (found != line.npos) end = found + close.size();
  }
  while (end < line.size() &&
         space_bytes(line.substr(end)) + sign_bytes(line.substr(end), kLabelEnds) == 0)
    ++end;
  std::string_view name = line.substr(0, end);
  line.remove_prefix(end);
  for (const auto& [open, close] : kQuotes)
    if (in_quotes && name.ends_with(close)) name.remove_suffix(close.size());
  return bare_label(name);
}

}  // namespace

bool looks_like_libsvm(std::string_view line) {
  const std::string plain = in_plain_signs(line.substr(0, line.find('#')));
  std::string_view pairs = plain;
  const std::string_view labels = take_labels(pairs);
  if (pairs.empty() || labels.contains('{')) return false;
  if (!labels.contains('"') && !labels.ends_with(',') && !ascii::trimmed(labels).contains(' '))
    return true;
  // A row of a table may well hold a time of day.
  if (labels.contains(' ') && !labels.contains(',') && !labels.contains('"')) return false;
  while (is_pair(first_word(pairs))) take_word(pairs);
  return pairs.empty();
}

void parse_libsvm_line(const Place& place, std::string_view line, ExampleBuilder& builder) {
  line = line.substr(0, line.find('#'));
  const std::string plain = is_ascii(line) ? "" : in_plain_signs(line);
  line = ascii::trimmed(plain.empty() ? line : plain);
  if (line.empty()) return;
  builder.expect(Form::indexed, place);
  const std::vector<std::string_view> labels = split_labels(place, take_labels(line));
  if (line.starts_with("qid:")) take_word(line);

  bool ascending = true;
  int64_t previous = -1;
  for (std::string_view rest = line; !rest.empty(); skip_blanks(rest)) {
    const std::string_view pair = rest;
    uint32_t index = 0;
    const auto [colon, error] = std::from_chars(rest.begin(), rest.end(), index);
    if (error != std::errc() || colon == rest.end() || *colon != ':' || index > kLargestIndex)
      reject_pair(place, first_word(pair));
    rest = {colon + 1, rest.end()};
    const std::optional<float> value = take_number(rest);
    if (!value || !(rest.empty() || is_blank(rest.front()))) reject_pair(place, first_word(pair));
    builder.add_value(builder.numbered_column(index), *value);
    ascending &= index > previous;
    previous = index;
  }
  if (!ascending) reject_repeats(place, line);
  builder.end_row(place, labels);
}

bool has_fasttext_label(std::string_view line) {
  return find_label(line) != std::string_view::npos;
}

void parse_text_line(const Place& place, std::string_view line, ExampleBuilder& builder) {
  builder.expect(Form::text, place);
  const std::string& positive = builder.layout().positive;
  std::vector<std::string_view> labels;
  std::string text;
  for (size_t at = 0; (at = find_label(line)) != std::string_view::npos;) {
    std::string_view before = line.substr(0, at);
    for (const auto& [open, close] : kQuotes)
      if (before.ends_with(open)) before.remove_suffix(open.size());
    text += before;
    line.remove_prefix(at + kLabelPrefix.size());
    labels.push_back(take_label(line, before.size() < at));
    if (builder.needs_labels() && labels.back().empty())
      throw BadRecord(place, "{} has no name after it; remove the space", kLabelPrefix);

    std::string_view next = line.substr(std::min<size_t>(line.size(), 1));
    if (builder.needs_labels() && line.starts_with(',') && !positive.empty() &&
        labels.back() != positive && take_label(next, false) == positive)
      throw BadRecord(place,
                      "{} after the comma may be a label or text; write {}{}, or a space before it",
                      excerpt(positive), kLabelPrefix, positive);
    while (!line.starts_with(kLabelPrefix) && sign_bytes(line, kLabelEnds) > 0)
      line.remove_prefix(sign_bytes(line, kLabelEnds));
    while (space_bytes(line) > 0) line.remove_prefix(space_bytes(line));
  }
  text += line;
  if (labels.empty() && builder.needs_labels() &&
      (line.contains("_label_") || line.contains("_LABEL_") || line.contains("_Label_")))
    throw BadRecord(place, "the row has no label; write one as {}NAME, with a space before it",
                    kLabelPrefix);
  builder.add_text(std::string(ascii::trimmed(text)));
  builder.end_row(place, labels);
}

}  // namespace catena::tasks
