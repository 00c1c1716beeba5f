#include "engine/tasks/examples/record_syntax.h"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "engine/text/ascii.h"
#include "engine/text/unicode.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// Also what was meant as a number, as "1,5", "$3" and "N/A": taking those for names would go
// unseen.
bool resembles_number(std::string_view cell) {
  for (const char* missing : {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "inf", "-inf"})
    if (ascii::equal_ignoring_case(cell, missing)) return true;
  const auto foreign = [](char c) {
    return static_cast<signed char>(c) >= 0 &&
           std::string_view("0123456789.,'+-eE%$() ").find(c) == std::string_view::npos;
  };
  return cell.find_first_of("0123456789") != cell.npos && std::ranges::none_of(cell, foreign) &&
         cell[0] != 'e' && cell[0] != 'E';
}

bool resembles_prose(std::string_view cell) {
  return cell.size() > 80 || std::ranges::count(cell, ' ') >= 5;
}

}  // namespace

void RecordParser::parse(const Place& place, std::span<const Field> fields) {
  const bool first_of_batch = builder_.rows() == 0;
  if (first_of_batch || !std::ranges::equal(fields, slots_, {}, &Field::name, &Slot::field)) {
    name_slots(fields);
    find_label(place);
    if (!builder_.settled() || builder_.layout().form == Form::text) find_text(place, fields);
    if (text_.empty() && !builder_.settled()) choose_features(place, fields);
    builder_.expect(text_.empty() ? Form::columns : Form::text, place);
    if (text_.empty()) find_features(place);
  }

  std::vector<std::string_view> labels;
  std::string text;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Slot& slot = slots_[i];
    const std::string_view cell = ascii::trimmed(fields[i].value);
    if (slot.role == Role::number) {
      builder_.add_value(slot.column, number(place, slot, cell));
    } else if (slot.role == Role::label) {
      labels.push_back(cell);
    } else if (slot.role == Role::text) {
      text.append(text.empty() ? "" : "\n").append(cell);
    } else if (slot.role == Role::choice) {
      if (builder_.guessing()) check_choice(place, slot, cell);
      builder_.add_value(builder_.named_column(slot.feature + '=' + normalised(cell)), 1);
    }
  }
  if (const std::string& id = builder_.options().id_field; !id.empty()) {
    const auto found = std::ranges::find(fields, field_named(id), &Field::name);
    if (found == fields.end() || found->name.empty())
      throw lack(place, id, "check " + option_name("id-field"));
    builder_.add_id(found->value);
  }
  if (!text_.empty()) builder_.add_text(std::move(text));
  builder_.end_row(place, labels);
}

void RecordParser::finish() const {
  if (label_.empty() && no_label_) throw Error(*no_label_);
}

void RecordParser::name_slots(std::span<const Field> fields) {
  slots_.clear();
  std::unordered_map<std::string_view, size_t> counts;
  for (const Field& field : fields) {
    const size_t count = ++counts[field.name];
    slots_.push_back({std::string(field.name), count == 1
                                                   ? std::string(field.name)
                                                   : std::format("{}[{}]", field.name, count)});
  }
}

void RecordParser::find_label(const Place& place) {
  const std::string& asked = builder_.options().label;
  if (label_.empty() && !asked.empty()) label_ = field_named(asked);
  if (label_.empty() && asked.empty()) {
    const std::string_view usual[] = {builder_.layout().label, "label", "labels", "class",
                                      "target"};
    for (const std::string_view name : usual)
      if (label_.empty()) label_ = field_named(name);
  }
  if (label_.empty() && builder_.needs_labels() && !no_label_) {
    no_label_ = lack(
        place, asked.empty() ? "label" : asked,
        std::format("name the one with the labels with {}, and put nothing above a table's header",
                    option_name("label")));
    // With --positive a row may have no labels, and JSON's empty array leaves no field.
    if (builder_.layout().positive.empty() || format_ != Format::json) finish();
  }
  if (builder_.guessing() && builder_.layout().label.empty()) builder_.layout().label = label_;
  for (Slot& slot : slots_)
    if (!label_.empty() && slot.field == label_) slot.role = Role::label;
}

void RecordParser::find_text(const Place& place, std::span<const Field> fields) {
  const std::vector<std::string>& given = builder_.options().input.fields;
  const std::string asked = given.empty() ? "" : given.front();
  if (text_.empty() && !asked.empty()) text_ = field_named(asked);
  if (text_.empty() && asked.empty()) {
    std::vector<size_t> others;
    for (size_t i = 0; i < slots_.size(); ++i)
      if (slots_[i].role == Role::unused && !is_ignored(slots_[i])) others.push_back(i);
    text_ = field_named(builder_.layout().text);
    if (text_.empty() && !has(builder_.options().ignore, "text")) text_ = field_named("text");
    if (text_.empty() && others.size() == 1 &&
        !resembles_number(ascii::trimmed(fields[others[0]].value)))
      text_ = slots_[others[0]].field;
    if (text_.empty() && !builder_.settled()) return;
  }
  if (field_named(text_).empty())
    throw lack(place, !text_.empty() ? text_ : (asked.empty() ? "text" : asked),
               std::format("name the one with the text with {}", option_name("field")));
  if (text_ == label_) throw UsageError("\"{}\" cannot be both the text and the label", text_);
  if (!builder_.settled()) builder_.layout().text = text_;
  for (Slot& slot : slots_)
    if (slot.field == text_) slot.role = Role::text;
}

void RecordParser::choose_features(const Place& place, std::span<const Field> fields) {
  const ReadOptions& options = builder_.options();
  for (const auto* names : {&options.ignore, &options.choices})
    for (const std::string& name : *names)
      if (field_named(name) != name)
        throw lack(
            place, name,
            std::format("check {} and {}", option_name("ignore"), option_name("categorical")));

  Layout& layout = builder_.layout();
  for (size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    if (slot.role != Role::unused || is_ignored(slot)) continue;
    const bool numeric =
        !has(options.choices, slot.field) && resembles_number(ascii::trimmed(fields[i].value));
    (numeric ? layout.numbers : layout.choices).push_back(slot.feature);
  }
  if (layout.numbers.empty() && layout.choices.empty())
    throw Error("{}: there is nothing to learn from beside the label; add columns of features",
                place.str());
}

void RecordParser::find_features(const Place& place) {
  std::unordered_map<std::string_view, Slot*> slots;
  for (Slot& slot : slots_) slots.emplace(slot.feature, &slot);
  const auto assign = [&](const std::string& feature, Role role) -> Slot& {
    const auto found = slots.find(feature);
    if (found == slots.end()) throw lack(place, feature, "every row needs the task's features");
    found->second->role = role;
    return *found->second;
  };
  for (const std::string& feature : builder_.layout().numbers)
    assign(feature, Role::number).column = builder_.named_column(feature);
  for (const std::string& feature : builder_.layout().choices) assign(feature, Role::choice);
  for (const Slot& slot : slots_)
    if (builder_.guessing() && slot.role == Role::unused && !is_ignored(slot))
      throw Error("{}: \"{}\" has no value in the first row; give it one there, or use {} {}",
                  place.str(), slot.feature, option_name("ignore"), slot.field);
}

// A row's number, which has no name in a file from pandas or R, says nothing about new rows.
bool RecordParser::is_ignored(const Slot& slot) const {
  return slot.field.empty() || ascii::equal_ignoring_case(slot.field, "id") ||
         slot.field == builder_.options().id_field || has(builder_.options().ignore, slot.field);
}

std::string RecordParser::field_named(std::string_view name) const {
  std::string found;
  for (const Slot& slot : slots_)
    if (slot.field == name || (found.empty() && ascii::equal_ignoring_case(slot.field, name)))
      found = slot.field;
  return found;
}

Error RecordParser::lack(const Place& place, std::string_view what, std::string_view remedy) const {
  constexpr size_t kShown = 8;
  std::string names;
  for (size_t i = 0; i < std::min(slots_.size(), kShown); ++i)
    names += (i == 0 ? "" : ", ") + excerpt(slots_[i].feature);
  if (slots_.size() > kShown) names += " ... " + excerpt(slots_.back().feature);
  const bool headless = !slots_.empty() && resembles_number(slots_[slots_.size() / 2].field);
  return Error("{}: no column or key \"{}\" among {}; {}", place.str(), what, names,
               headless ? "a table's first row must name its columns" : remedy);
}

// A column is taken for names by its first cell, which may have been a slip.
void RecordParser::check_choice(const Place& place, const Slot& slot, std::string_view cell) const {
  if (has(builder_.options().choices, slot.field)) return;
  if (resembles_prose(cell))
    throw Error(
        "{0}: \"{1}\" holds running text; classify it with {2} {1}, or use {3} {1} or {4} {1}",
        place.str(), slot.field, option_name("field"), option_name("ignore"),
        option_name("categorical"));
  std::string_view rest = cell;
  if (take_number(rest) && rest.empty())
    throw Error(
        "{0}: \"{1}\" has a number here but not in the first row; correct that row, or use {2} {1} "
        "or {3} {1}",
        place.str(), slot.field, option_name("ignore"), option_name("categorical"));
}

float RecordParser::number(const Place& place, const Slot& slot, std::string_view cell) const {
  std::string swapped;
  std::string_view rest = cell;
  if (builder_.options().decimal_comma) {
    for (const char c : cell) swapped += c == ',' ? '.' : (c == '.' ? ',' : c);
    rest = swapped;
  }
  const std::optional<float> value = take_number(rest);
  if (value && rest.empty()) return *value;
  if (value && rest.starts_with(','))
    throw Error(
        "{}: {} in \"{}\" could be read two ways; remove thousands separators, and use {} if and "
        "only if 1,5 is one and a half",
        place.str(), excerpt(cell), slot.feature, option_name("decimal-comma"));
  throw Error("{0}: in \"{1}\", {2}; correct it, or learn with {4} {3} or {5} {3}", place.str(),
              slot.feature, number_complaint(cell), slot.field, option_name("ignore"),
              option_name("categorical"));
}

}  // namespace catena::tasks
