#include "engine/tasks/examples/line_syntax.h"

#include <algorithm>
#include <charconv>

#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena::tasks {
namespace {

constexpr uint32_t kLargestIndex = 1U << 30;
constexpr std::string_view kLabelPrefix = "__label__";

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
    throw Error("{}: expected INDEX:VALUE but found {}; a LIBSVM line is like \"1 3:0.5 7:2\"",
                place.str(), excerpt(word));
  uint32_t index = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), index);
  if (error != std::errc() || *end != ':' || index > kLargestIndex)
    throw Error("{}: the index {} is not between 0 and {}; renumber the columns", place.str(),
                excerpt(word.substr(0, colon)), kLargestIndex);
  throw Error("{}: at index {}, {}; correct it or remove the row", place.str(), index,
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
    throw Error("{}: the index {} occurs twice; keep one", place.str(), *twice);
}

// "1,4" is two labels.
std::vector<std::string_view> split_labels(std::string_view word) {
  std::vector<std::string_view> labels;
  while (!word.empty()) {
    const std::string_view label = labels.emplace_back(word.substr(0, word.find(',')));
    word.remove_prefix(std::min(label.size() + 1, word.size()));
  }
  return labels;
}

}  // namespace

bool looks_like_libsvm(std::string_view start) {
  for (start = ascii::trimmed(start); !start.empty();) {
    std::string_view line = start.substr(0, start.find('\n'));
    start = ascii::trimmed(start.substr(line.size()));
    if (line.starts_with('#')) continue;
    const std::string_view label = take_word(line);
    if (label.find_first_of("{\"") != label.npos) return false;
    return is_pair(label) || is_pair(first_word(line));
  }
  return false;
}

void parse_libsvm_line(const Place& place, std::string_view line, ExampleBuilder& builder) {
  line = ascii::trimmed(line.substr(0, line.find('#')));
  if (line.empty()) return;
  builder.expect(Form::indexed, place);
  const std::string_view label = is_pair(first_word(line)) ? "" : take_word(line);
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
  builder.end_row(place, split_labels(builder.needs_labels() ? label : ""));
}

bool looks_like_fasttext(std::string_view start) {
  start = ascii::trimmed(start);
  for (std::string_view line = start.substr(0, start.find('\n')); !line.empty();)
    if (take_word(line).starts_with(kLabelPrefix)) return true;
  return false;
}

void parse_text_line(const Place& place, std::string_view line, ExampleBuilder& builder) {
  builder.expect(Form::text, place);
  std::vector<std::string_view> labels;
  std::string text;
  for (line = ascii::trimmed(line); !line.empty();) {
    const std::string_view word = take_word(line);
    if (word.starts_with(kLabelPrefix)) {
      const size_t end = std::min(word.find("\u00a0"), word.size());  // a no-break space
      labels.push_back(word.substr(kLabelPrefix.size(), end - kLabelPrefix.size()));
      if (end < word.size()) text.append(word.begin() + end, line.begin());
    } else {
      text.append(word.begin(), line.begin());
    }
  }
  builder.add_text(std::string(ascii::trimmed(text)));
  builder.end_row(place, labels);
}

}  // namespace catena::tasks
