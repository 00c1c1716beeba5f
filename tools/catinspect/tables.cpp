#include "tools/catinspect/tables.h"

#include <format>

#include "tools/cli/output.h"

namespace catena {
namespace {

void print_field(std::string_view name, std::string_view value) {
  if (!value.empty()) print_line(std::format("  {:<16} {}", name, value));
}

std::string listed(const std::vector<std::string>& texts, std::string_view separator) {
  std::string list;
  for (const std::string& text : texts) (list += list.empty() ? "" : separator) += in_quotes(text);
  return list;
}

std::string listed(const std::vector<WeightedText>& entries, int decimals) {
  std::string list;
  for (const WeightedText& entry : entries)
    list += std::format("{}{} {:.{}f}", list.empty() ? "" : "  ", in_quotes(entry.text),
                        entry.weight, decimals);
  return list;
}

void print_category(const CategoryReport& category) {
  print_field("parts",
              category.parts.empty() ? "none: a primitive" : listed(category.parts, " + "));
  print_field("frequency", std::format("{} in all, {} recently", with_commas(category.frequency),
                                       with_commas(category.recent_frequency)));
  print_field("created", "at episode " + with_commas(category.created));
  if (category.frequency > 0)
    print_field("last seen", "at episode " + with_commas(category.last_seen));
}

void print_groups(const CategoryReport& category) {
  print_line("\n  position  rating  edges  predicts");
  for (const GroupReport& group : category.groups)
    print_line(std::format("  {:>+8}  {:>6.2f}  {:>5}  {}", group.position, group.rating,
                           group.degree, listed(group.edges, 3)));
  print_line("  At -1 it predicts what follows it; at +1, what precedes it.");
}

}  // namespace

void print_table(const ModelSummary& summary) {
  const ModelSize& size = summary.size;
  print_field("categories", with_commas(size.categories));
  print_field("edges", with_commas(size.edges));
  if (size.counted_strings > 0) print_field("counted strings", with_commas(size.counted_strings));
  print_field("episodes", with_commas(size.episodes));
  print_field("characters", with_commas(size.characters));
  print_field("online matching", std::format("{:.3f}", summary.online.matching));

  std::string tested, options;
  for (const HistoryPoint& point : summary.history)
    if (point.test)
      tested =
          std::format("{:.3f} at episode {}", point.test->matching, with_commas(point.episodes));
  print_field("test matching", tested);
  for (const Setting& setting : all_settings()) {
    const std::string value = setting.show(summary.settings);
    if (value == "false") continue;
    options += std::format("{}--{}", options.empty() ? "" : " ", setting.name);
    if (value != "true") options += " " + value;
  }
  print_field("settings", options);
}

void print_table(const Census& census) {
  const auto print_row = [](uint64_t value, uint64_t categories) {
    if (categories > 0)
      print_line(std::format("{:>14}  {:>12}", with_commas(value), with_commas(categories)));
  };
  print_line("frequency from    categories");
  for (size_t i = 0; i < census.by_frequency.size(); ++i)
    print_row(Census::least_frequency(i), census.by_frequency[i]);
  print_line("\n        length    categories");
  for (size_t length = 0; length < census.by_length.size(); ++length)
    print_row(length, census.by_length[length]);
}

void print_table(const NodeReport& node) {
  if (node.category) {
    print_line(std::format("{} is category {}", in_quotes(node.text),
                           static_cast<uint32_t>(node.category->id)));
    print_category(*node.category);
  } else {
    print_line(in_quotes(node.text) + " is no category");
    print_field("segments as", listed(node.segments, " "));
    print_field("near it", listed(node.near, 0));
  }
  if (node.count)
    print_field("occurs", (node.count_is_exact ? "" : "at least ") + with_commas(*node.count) +
                              " times in the text learned");
  print_field("followed by", listed(node.next_characters, 0));
  print_field("goes on with", listed(node.next, 3));
  print_field("most like", listed(node.similar, 2));
  if (node.category) print_groups(*node.category);
}

void print_table(const std::vector<Phrase>& phrases) {
  if (phrases.empty()) return print_line("No phrase matches.");
  print_line("   frequency  phrase");
  for (const Phrase& phrase : phrases)
    print_line(std::format("{:>12}  {}", with_commas(phrase.frequency), printable(phrase.text)));
}

void print_table(const std::vector<ListEntry>& entries) {
  if (entries.empty()) return print_line("No category matches.");
  print_line("   frequency  length  rating  degree  text");
  for (const ListEntry& entry : entries)
    print_line(std::format("{:>12}  {:>6}  {:>6.2f}  {:>6}  {}", with_commas(entry.frequency),
                           entry.length, entry.rating, entry.degree, in_quotes(entry.text)));
}

}  // namespace catena
