#include "engine/tasks/examples/record_syntax.h"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "engine/input/field_names.h"
#include "engine/tasks/examples/layout_choice.h"
#include "engine/text/ascii.h"
#include "engine/text/unicode.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr size_t kMostHeldRecords = 1000;
constexpr size_t kMostHeldBytes = size_t{4} << 20;

}  // namespace

void RecordParser::parse(const Record& record) {
  const auto is_empty = [](const Field& field) { return field.value.empty(); };
  if (is_table_ && builder_.needs_labels() && std::ranges::all_of(record.fields, is_empty)) return;
  if (builder_.settled()) return add_row(record);
  hold(record);
  if (held_.size() == kMostHeldRecords || held_bytes_ > kMostHeldBytes) parse_held();
}

void RecordParser::check_found() const {
  if (label_.empty() && no_label_) throw Error(*no_label_);
  if (!has_features_ && no_features_) throw Error(*no_features_);
}

void RecordParser::finish() {
  if (!held_.empty()) parse_held();
  check_found();
}

void RecordParser::hold(const Record& record) {
  std::string& text = held_text_.emplace_back();
  for (const Field& field : record.fields) text.append(field.name).append(field.value);
  std::vector<Field>& fields = held_fields_.emplace_back(std::from_range, record.fields);
  for (std::string_view rest = text; Field& field : fields) {
    field.name = rest.substr(0, field.name.size());
    field.value = rest.substr(field.name.size(), field.value.size());
    rest.remove_prefix(field.name.size() + field.value.size());
  }
  held_.push_back({record.place, fields, {}});
  held_bytes_ += text.size() + fields.size() * sizeof(Field);
}

void RecordParser::parse_held() {
  choose_layout(held_, query_, builder_);
  for (const Record& record : std::exchange(held_, {})) {
    try {
      add_row(record);
    } catch (const BadRecord& fault) {
      builder_.remarks().skip(fault);
    }
  }
  held_fields_.clear();
  held_text_.clear();
}

void RecordParser::add_row(const Record& record) try {
  // The builder's columns last for one batch.
  if (builder_.rows() == 0 || uses_.empty() || !fields_.are_those_of(record.fields))
    assign_roles(record);
  const Layout& layout = builder_.layout();
  const auto add_choice = [&](uint32_t index, std::string_view cell) {
    builder_.add_value(builder_.named_column(layout.choices[index] + '=' + normalised(cell)), 1);
  };
  labels_.clear();
  std::vector<std::string> texts(layout.texts.size());
  for (size_t i = 0; i < record.fields.size(); ++i) {
    const auto [role, index] = uses_[i];
    const std::string_view cell = ascii::trimmed(record.fields[i].value);
    if (role == Role::number) {
      builder_.add_value(index, number(record.place, fields_.columns()[i].field, cell));
    } else if (role == Role::label) {
      labels_.push_back(cell);
    } else if (role == Role::text) {
      if (index >= texts.size()) texts.resize(index + 1);
      texts[index].append(texts[index].empty() ? "" : "\n").append(cell);
    } else if (role == Role::choice) {
      add_choice(index, cell);
    }
  }
  for (const auto [role, index] : absent_)
    role == Role::number ? builder_.add_value(index, kMissing) : add_choice(index, "");

  std::string text;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (layout.form == Form::columns) builder_.add_words(layout.texts[i], texts[i]);
    if (!texts[i].empty())
      text = text.empty() ? std::move(texts[i]) : std::move(text) + '\n' + texts[i];
  }
  // Beside other columns the text is kept too, so that a row can be found by what it says.
  if (layout.form == Form::text || (!layout.texts.empty() && builder_.needs_labels()))
    builder_.add_text(std::move(text));
  builder_.end_row(record.place, labels_);
  if (!builder_.options().id_field.empty())
    builder_.add_id(id_ < record.fields.size() ? record.fields[id_].value : "");
} catch (const BadRecord&) {
  builder_.abandon_row();
  throw;
}

void RecordParser::assign_roles(const Record& record) {
  fields_.assign(record.fields);
  uses_.assign(record.fields.size(), {});
  absent_.clear();
  find_label(record.place);
  const std::string id = fields_.named(builder_.options().id_field);
  id_ = id.empty() ? SIZE_MAX
                   : std::ranges::find(record.fields, id, &Field::name) - record.fields.begin();
  const bool is_text = builder_.layout().form == Form::text;
  builder_.expect(is_text ? Form::text : Form::columns, record.place);
  is_text ? find_texts(record) : find_features(record.place);
}

void RecordParser::use_field(const std::string& field, Use use) {
  for (size_t i = 0; i < uses_.size(); ++i)
    if (!field.empty() && fields_.columns()[i].field == field) uses_[i] = use;
}

void RecordParser::put_off(std::optional<Error>& kept, Error error) const {
  if (is_table_) throw error;
  if (!kept) kept = std::move(error);
}

void RecordParser::find_label(const Place& place) {
  if (label_.empty()) label_ = fields_.label(builder_.layout().label);
  if (label_.empty() && builder_.needs_labels()) {
    put_off(no_label_, fields_.lack_of_label(place));
    if (builder_.layout().positive.empty() && !builder_.is_for_new_task()) check_found();
  }
  use_field(fields_.named(label_), {Role::label});
}

void RecordParser::find_texts(const Record& record) {
  const std::vector<std::string>& given = builder_.options().input.fields;
  const std::vector<std::string>& names = given.empty() ? builder_.layout().texts : given;
  for (uint32_t i = 0; i < names.size(); ++i) use_field(fields_.named(names[i]), {Role::text, i});
  const auto has_text = [&] { return std::ranges::contains(uses_, Role::text, &Use::role); };
  if (!has_text() && given.empty() && label_ != fields_.named("text"))
    use_field(fields_.named("text"), {Role::text});
  has_features_ = has_features_ || has_text();
  if (has_text() || (has_features_ && !is_table_ && !took_only_column_) || !given.empty()) return;

  // Failing those, the text is the only other column.
  std::vector<size_t> others;
  for (size_t i = 0; i < uses_.size(); ++i)
    if (uses_[i].role == Role::unused && !fields_.is_ignored(fields_.columns()[i]))
      others.push_back(i);
  const std::string only = others.size() == 1 ? fields_.columns()[others[0]].field : "";
  const bool is_all_of_header = is_table_ && uses_.size() == 1;
  if (only.empty() || (is_all_of_header && only.contains(' ')) ||
      (!took_only_column_ && resembles_number(record.fields[others[0]].value)))
    return put_off(no_features_,
                   fields_.lack(record.place, names.empty() ? "text" : names[0],
                                "name the one with the text with " + option_name("field")));
  if (is_all_of_header && !took_only_column_)
    builder_.remarks().about(record.place.file, std::format("{} is taken for the header; {}",
                                                            excerpt(only), advice_on_header()));
  use_field(only, {Role::text});
  has_features_ = took_only_column_ = true;
}

void RecordParser::find_features(const Place& place) {
  const std::vector<RecordFields::Column>& columns = fields_.columns();
  std::unordered_map<std::string_view, size_t> exact;
  std::unordered_map<std::string, size_t> folded;
  for (size_t i = 0; i < columns.size(); ++i) exact.emplace(columns[i].feature, i);
  const auto assign = [&](const std::string& feature, Use use) {
    std::optional<size_t> at;
    if (const auto same = exact.find(feature); same != exact.end()) {
      at = same->second;
    } else {
      for (size_t i = 0, end = folded.empty() ? columns.size() : 0; i < end; ++i)
        folded.emplace(folded_name(columns[i].feature), i);
      if (const auto alike = folded.find(folded_name(feature)); alike != folded.end())
        at = alike->second;
    }
    if (at) {
      uses_[*at] = use;
      has_features_ = true;
    } else {
      if (is_table_ || !no_features_)
        put_off(no_features_, fields_.lack(place, feature, "the task needs it"));
      if (use.role != Role::text) absent_.push_back(use);
    }
  };
  const Layout& layout = builder_.layout();
  for (const std::string& name : layout.numbers)
    assign(name, {Role::number, builder_.named_column(name)});
  for (uint32_t i = 0; i < layout.choices.size(); ++i) assign(layout.choices[i], {Role::choice, i});
  for (uint32_t i = 0; i < layout.texts.size(); ++i) {
    assign(layout.texts[i], {Role::text, i});
    use_field(fields_.named(layout.texts[i]), {Role::text, i});  // all the values of an array
  }
}

float RecordParser::number(const Place& place, const std::string& name,
                           std::string_view cell) const {
  const bool decimal_comma = builder_.options().decimal_comma;
  std::string_view rest = cell;
  if (const auto value = decimal_comma ? std::nullopt : take_number(rest); value && rest.empty())
    return *value;

  std::string plain(ascii::trimmed(bare_label(in_plain_signs(cell))));
  if (is_missing(plain)) return kMissing;
  for (char& c : plain)
    if (decimal_comma) c = c == ',' ? '.' : (c == '.' ? ',' : c);
  rest = plain;
  const std::optional<float> value = take_number(rest);
  if (value && rest.empty()) return *value;
  if (value && rest.starts_with(','))
    throw BadRecord(place,
                    "{} in \"{}\" could be read two ways; remove thousands separators, and use {} "
                    "if and only if 1,5 is one and a half",
                    excerpt(cell), name, option_name("decimal-comma"));
  throw BadRecord(place, "in \"{}\", {}; correct it, or learn with {} or {}", name,
                  number_complaint(cell), option_name("ignore", name),
                  option_name("categorical", name));
}

}  // namespace catena::tasks
