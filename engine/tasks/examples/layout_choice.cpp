#include "engine/tasks/examples/layout_choice.h"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/input/field_names.h"
#include "engine/tasks/examples/record_fields.h"
#include "engine/text/ascii.h"
#include "store/names.h"

namespace catena::tasks {

void choose_layout(std::span<const Record> records, const RecordQuery& query,
                   ExampleBuilder& builder) {
  const ReadOptions& options = builder.options();
  const Place& place = records.front().place;
  RecordFields fields(options, query);
  std::vector<ColumnSample> samples;
  std::vector<size_t> places;
  std::span<const Field> last;
  for (const Record& record : records) {
    if (!std::ranges::equal(record.fields, last, {}, &Field::name, &Field::name))
      places = fields.merge(last = record.fields);
    samples.resize(fields.columns().size());
    for (size_t i = 0; i < record.fields.size(); ++i)
      samples[places[i]].add(ascii::trimmed(record.fields[i].value));
  }

  Layout& layout = builder.layout();
  layout.label = fields.label("");
  // With a positive label a row may have none, and JSON's empty array leaves no field.
  if (layout.label.empty() && layout.positive.empty()) throw fields.lack_of_label(place);
  if (has_name(options.choices, layout.label)) builder.labeller().take_whole();
  for (const auto& [option, names] : {std::pair{"ignore", &options.ignore},
                                      {"categorical", &options.choices},
                                      {"with", &options.beside_text}}) {
    for (const std::string& name : *names)
      if (fields.named(name).empty())
        throw fields.lack(place, name, "check " + option_name(option));
  }

  for (const std::string& name : options.input.fields)
    layout.texts.push_back(fields.named(name).empty() ? name : fields.named(name));
  const std::string usual = fields.named("text");
  if (layout.texts.empty() && !usual.empty() && usual != layout.label &&
      !has_name(options.ignore, usual) && !has_name(options.choices, usual))
    layout.texts = {usual};
  const bool has_named_text = !layout.texts.empty();

  std::vector<std::string_view> left_out;
  size_t empty_columns = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const RecordFields::Column& column = fields.columns()[i];
    if (column.field == layout.label || fields.is_ignored(column) ||
        std::ranges::contains(layout.texts, column.field))
      continue;
    const ColumnKind kind =
        has_name(options.choices, column.field) ? ColumnKind::choice : samples[i].kind();
    if (has_named_text && !has_name(options.beside_text, column.field)) {
      if (kind != ColumnKind::empty) left_out.push_back(column.feature);
    } else if (kind == ColumnKind::text) {
      layout.texts.push_back(column.field);
    } else {
      (kind == ColumnKind::choice ? layout.choices : layout.numbers).push_back(column.feature);
      empty_columns += kind == ColumnKind::empty;
    }
  }
  if (!left_out.empty() && options.input.fields.empty() && options.beside_text.empty())
    builder.remarks().about(place.file,
                            std::format("learning from \"{}\" alone; {} would add any of {}", usual,
                                        option_name("with"), listed(left_out)));

  // The only column beside the label is a text, however short its values are.
  const size_t filled =
      layout.texts.size() + layout.choices.size() + layout.numbers.size() - empty_columns;
  if (filled == 1 && layout.numbers.size() == empty_columns &&
      !has_name(options.choices, layout.choices.empty() ? "" : layout.choices[0])) {
    layout.texts.append_range(std::exchange(layout.choices, {}));
    layout.numbers.clear();
  }
  const bool has_columns = !layout.numbers.empty() || !layout.choices.empty();
  if (!has_columns && layout.texts.empty())
    throw Error("{}: there is nothing to learn from beside the label; add columns of features",
                place.str());
  builder.expect(has_columns ? Form::columns : Form::text, place);
}

}  // namespace catena::tasks
