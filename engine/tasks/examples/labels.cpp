#include "engine/tasks/examples/labels.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <format>
#include <map>

#include "engine/input/field_names.h"
#include "engine/tasks/examples/cells.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr std::string_view kListSeparators = ",;|\n\t";

std::string_view without_spaces(std::string_view text) {
  for (size_t size = 0; (size = space_bytes(text)) > 0;) text.remove_prefix(size);
  size_t end = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t space = space_bytes(text.substr(at));
    at += std::max<size_t>(space, 1);
    if (space == 0) end = at;
  }
  return text.substr(0, end);
}

// "oil, trade", "oil|trade", "['oil', 'trade']" and "{oil,trade}" are two labels.
std::vector<std::string> split_list(std::string_view cell, std::string_view separators) {
  std::string plain = in_plain_signs(cell);
  for (size_t at = 0; (at = plain.find("、", at)) != std::string::npos;) plain.replace(at, 3, ",");
  if (cell.contains('\n') || cell.contains('\t')) plain = cell;
  std::vector<std::string> labels;
  for (std::string_view rest = ascii::trimmed(plain, "[]{}()"); !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find_first_of(separators));
    if (const std::string_view label = bare_label(item); !label.empty()) labels.emplace_back(label);
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  }
  return labels;
}

// As Python and JSON print a list of strings. "[deleted]" and "[0, 10]" may well be names.
bool is_printed_list(std::string_view cell) {
  return cell == "[]" ||
         ((cell.starts_with("['") || cell.starts_with("[\"")) && cell.ends_with(']'));
}

}  // namespace

size_t space_bytes(std::string_view text) {
  if (text.empty() || (text[0] > ' ' && text[0] < 0x7f)) return 0;
  const auto [code, size] = first_character(text);
  return code == 0 || code == 0x200b || code == 0xfeff || u_isUWhiteSpace(code) != 0 ? size : 0;
}

std::string_view bare_label(std::string_view label) {
  label = without_spaces(label);
  for (const auto& [open, close] : kQuotes) {
    if (label.size() < open.size() + close.size() || !label.starts_with(open)) continue;
    const std::string_view inside = label.substr(open.size());
    if (inside.find(close) == inside.size() - close.size())
      return without_spaces(inside.substr(0, inside.size() - close.size()));
  }
  return label;
}

uint32_t Labeller::class_of(const Place& place, std::span<const std::string_view> cells,
                            Examples& examples) {
  std::vector<std::string> labels;
  for (const std::string_view cell : cells) {
    const std::string_view label = whole_ ? cell : bare_label(cell);
    // Beside texts, "nan" is also the code of a language.
    if (label == "NaN" || (label == "nan" && !examples.is_text()))
      throw BadRecord(place, "the label is NaN; correct it or remove the row");
    if (is_printed_list(label) && !whole_) {
      labels.append_range(split_list(label, ","));
    } else if (!label.empty()) {
      labels.emplace_back(label);
    }
  }
  if (!positive_.empty()) {
    const bool has =
        std::ranges::any_of(labels, [&](auto& each) { return is_positive(place, each); });
    return examples.classes.id(has ? positive_ : "not " + positive_);
  }

  if (labels.empty()) throw BadRecord(place, "the row has no label; give it one or remove it");
  if (labels.size() > 1)
    throw BadRecord(place, "the row has {} labels; learn a task for each label, with {}",
                    labels.size(), option_name("positive", "LABEL"));
  const size_t known = examples.classes.size();
  const uint32_t id = examples.classes.id(labels[0]);
  if (id >= kMostClasses)
    throw Error("{}: {} makes more than {} different labels; check that these are the classes",
                place.str(), excerpt(labels[0]), kMostClasses);
  if (id == known && !whole_ && split_list(labels[0], kListSeparators) != labels)
    possible_lists_.emplace_back(labels[0], place.str());
  return id;
}

bool Labeller::is_positive(const Place& place, std::string_view cell) {
  if (same_label(cell, positive_)) return true;
  if (whole_) return false;
  const std::vector<std::string> labels = split_list(cell, kListSeparators);
  const auto is_it = [&](const std::string& label) { return same_label(label, positive_); };
  if (std::ranges::any_of(labels, is_it)) return true;

  for (std::string_view label : labels) {
    if (label.starts_with(kLabelPrefix)) label.remove_prefix(kLabelPrefix.size());
    if (label == positive_) return true;
    // Single letters of either case are the classes of handwriting.
    if (label.size() > 1 && same_name(ascii::trimmed(label, " .:'\""), positive_))
      throw BadRecord(place,
                      "the row has the label {}, not quite {}; spell them alike, or check {}",
                      excerpt(label), excerpt(positive_), option_name("positive"));
  }
  // "crude oil" may be one label or two. "not spam" is one.
  const std::vector<std::string> words = split_list(cell, " /+&");
  if (has_remarked_ || std::ranges::none_of(words, is_it) || same_name(words[0].substr(0, 2), "no"))
    return false;
  has_remarked_ = true;
  remarks_.about(place.str(), std::format("{} is taken as one label, and so is not {}; if it is "
                                          "several, put commas between them",
                                          excerpt(cell), excerpt(positive_)));
  return false;
}

// "Portland, OR" is a name. But "oil,trade" is a list if "oil" is a class, or is in another such.
void Labeller::check_classes(const Classes& classes) const {
  std::map<std::string, size_t> lists_with;
  for (const auto& [name, place] : possible_lists_) {
    const std::vector<std::string> labels = split_list(name, kListSeparators);
    for (const std::string& label : labels) {
      const bool is_shared = labels.size() > 1 && !name.contains(' ') && !resembles_number(name) &&
                             ++lists_with[label] > 1;
      const auto is_it = [&](const std::string& other) {
        return other != name && same_label(other, label);
      };
      if (is_shared || std::ranges::any_of(classes.names(), is_it))
        throw Error(
            "{}: {} looks like a list that holds the label {}; learn a task for each label, "
            "with {}, or name the labels' column in {} if it is one class",
            place, excerpt(name), excerpt(label), option_name("positive", "LABEL"),
            option_name("categorical"));
    }
  }
}

}  // namespace catena::tasks
