#include "engine/tasks/examples/record_fields.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <unordered_set>

#include "engine/input/field_names.h"
#include "engine/tasks/examples/cells.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr std::string_view kUsualLabels[] = {"label", "labels", "class", "target"};

}  // namespace

RecordQuery query_for_examples(const ReadOptions& options, const Layout* layout, Labels labels) {
  RecordQuery query{{}, true};
  const auto add = [&](std::string_view name, bool is_text, bool required) {
    if (!name.empty() && !std::ranges::contains(query.wanted, name, &WantedField::name))
      query.wanted.push_back({std::string(name), is_text, required});
  };
  if (has_name(options.input.fields, options.label))
    throw UsageError("\"{}\" cannot be both the text and the label", options.label);
  const bool takes_text = layout == nullptr || layout->form == Form::text;
  for (const std::string& field : options.input.fields) add(field, true, takes_text);
  add(options.label, false, labels == Labels::needed);
  add(options.id_field, false, true);
  if (layout != nullptr) {
    for (const std::string& field : layout->texts) add(field, true, false);
    add(layout->label, false, false);
    // A few are enough to tell the header, or the array of records.
    for (const auto* features : {&layout->numbers, &layout->choices})
      for (const std::string& feature : *features | std::views::take(4)) add(feature, false, false);
  }
  if (takes_text) add("text", true, false);
  for (const std::string_view name : kUsualLabels) add(name, false, false);
  return query;
}

bool has_name(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& each) { return same_name(each, name); });
}

void RecordFields::assign(std::span<const Field> fields) {
  columns_.clear();
  places_.clear();
  merge(fields);
}

std::vector<size_t> RecordFields::merge(std::span<const Field> fields) {
  std::vector<size_t> places;
  std::unordered_map<std::string_view, size_t> counts;
  std::unordered_set<size_t> taken;
  for (const Field& field : fields) {
    // A column may itself be named "x[2]".
    for (bool placed = false; !placed;) {
      const size_t count = ++counts[field.name];
      std::string feature =
          count == 1 ? std::string(field.name) : std::format("{}[{}]", field.name, count);
      const auto [place, added] = places_.try_emplace(feature, columns_.size());
      if (added) columns_.push_back({std::string(field.name), std::move(feature), field.wanted});
      placed = taken.insert(place->second).second;
      if (placed) places.push_back(place->second);
    }
  }
  return places;
}

bool RecordFields::are_those_of(std::span<const Field> fields) const {
  return std::ranges::equal(fields, columns_, {}, &Field::name, &Column::field);
}

std::string RecordFields::named(std::string_view name) const {
  std::string found;
  for (const Column& column : columns_) {
    if (column.field == name ||
        (column.wanted != Field::kUnwanted && query_.wanted[column.wanted].name == name))
      return column.field;
    if (found.empty() && same_name(column.field, name)) found = column.field;
  }
  return found;
}

std::string RecordFields::label(std::string_view learned) const {
  if (!options_.label.empty()) return named(options_.label);
  std::string found = named(learned);
  for (const std::string_view name : kUsualLabels)
    if (found.empty() && !has_name(options_.input.fields, name)) found = named(name);
  return found;
}

bool RecordFields::is_ignored(const Column& column) const {
  return column.field.empty() || same_name(column.field, "id") || column.field == "Unnamed: 0" ||
         same_name(column.field, options_.id_field) || has_name(options_.ignore, column.field);
}

Error RecordFields::lack(const Place& place, std::string_view what, std::string_view remedy) const {
  std::vector<std::string_view> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(column.feature);
  return Error("{}: no column or key \"{}\" among {}; {}; {}", place.str(), what, listed(names),
               remedy, advice_on_header());
}

Error RecordFields::lack_of_label(const Place& place) const {
  return lack(place, options_.label.empty() ? "label" : options_.label,
              "name the one with the labels with " + option_name("label"));
}

}  // namespace catena::tasks
