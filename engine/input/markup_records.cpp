#include "engine/input/markup_records.h"

#include <format>

#include "engine/input/field_names.h"
#include "engine/input/markup_escape.h"
#include "engine/text/ascii.h"
#include "store/error.h"
#include "store/strings.h"

namespace catena {
namespace {

// What a value costs beyond its text, so that empty ones also count towards the limit.
constexpr size_t kValueOverhead = 128;

}  // namespace

MarkupRecords::MarkupRecords(const RecordFile& file) : file_(file) {
  for (size_t i = 0; i < file.query.wanted.size(); ++i) {
    if (!file.query.wanted[i].required) continue;
    names_.push_back(file.query.wanted[i].name);
    wanted_.push_back(i);
  }
  gathering_.resize(names_.size());
  is_element_.resize(names_.size());
}

size_t MarkupRecords::find_name(std::string_view name) const {
  const std::string_view local = name.substr(name.find(':') + 1);
  for (size_t i = 0; i < names_.size(); ++i) {
    if (same_name(names_[i], name) || (local.size() < name.size() && same_name(names_[i], local)))
      return i;
  }
  return kNone;
}

void MarkupRecords::hold(size_t bytes) {
  held_ += bytes;
  if (held_ + text_.size() <= kMaxRecordBytes) return;
  if (held_ - bytes > text_.size() && record_element_.empty())
    throw Error(
        "{}: no element so far holds all of {}, and a record's limit is {} MiB; check the names",
        open_.back().place.str(), joined(names_), kMaxRecordBytes >> 20);
  fail_too_large(open_.back().place);
}

void MarkupRecords::open(const Place& place, std::string_view name, const char** attributes) {
  if (open_.size() == kMaxNesting) fail_too_deep(place);
  if (fields_open_ > 0) separate_children(open_.back(), false);
  Element& element = open_.emplace_back();
  element.name = name;
  element.place = place;
  element.text_start = element.gap_start = text_.size();
  if (const size_t field = find_name(name); field != kNone && !gathering_[field]) {
    element.field = field;
    gathering_[field] = is_element_[field] = true;
    ++fields_open_;
  }
  for (; *attributes != nullptr; attributes += 2) {
    const size_t field = find_name(attributes[0]);
    if (field == kNone) continue;
    Value& value = element.attributes.emplace_back(Value{field, {}});
    append_unescaped(attributes[1], value.text);
  }
}

void MarkupRecords::text(std::string_view text) {
  if (fields_open_ == 0) return;
  Element& element = open_.back();
  element.has_text = element.has_text || text.find_first_not_of(ascii::kSpace) != text.npos;
  append_unescaped(text, text_);
  hold(0);
}

// Where an element has children and no text, what lies around them is layout: it becomes one line
// end between each two. A space between them, as in <b>one</b> <i>two</i>, stays.
void MarkupRecords::separate_children(Element& parent, bool closing) {
  const bool between = parent.has_children && !closing;
  const bool layout = !parent.has_text && (parent.has_children || !closing);
  parent.has_children = true;
  if (!layout || (between && std::string_view(text_).substr(parent.gap_start) == " ")) return;
  text_.resize(parent.gap_start);
  if (between && text_.size() > parent.text_start && text_.back() != '\n') text_ += '\n';
}

// The element's own fields: its attributes, and its text if it is a field.
std::vector<MarkupRecords::Value> MarkupRecords::collect(Element& element) {
  std::vector<Value> values = std::move(element.attributes);
  std::erase_if(values, [&](const Value& value) { return is_element_[value.name]; });
  if (fields_open_ > 0) separate_children(element, true);
  if (element.field != kNone) {
    values.push_back({element.field, text_.substr(element.text_start)});
    gathering_[element.field] = false;
    if (--fields_open_ == 0) text_.clear();
  }
  for (const Value& value : values) hold(value.text.size() + kValueOverhead);
  return values;
}

void MarkupRecords::close() {
  Part whole{{}, open_.back().place, collect(open_.back())};
  for (Part& part : open_.back().parts)
    std::ranges::move(part.values, std::back_inserter(whole.values));
  whole.element = std::move(open_.back().name);
  open_.pop_back();
  if (!open_.empty()) open_.back().gap_start = text_.size();
  if (whole.values.empty() && whole.element != record_element_) return;

  size_t names = 0;
  while (names < names_.size() && std::ranges::count(whole.values, names, &Value::name) > 0)
    ++names;
  if (open_.empty()) return deliver(whole.place, whole.values);
  std::vector<Part>& siblings = open_.back().parts;
  if (names == names_.size() && record_element_.empty()) {
    record_element_ = whole.element;
    const auto is_record = [&](const Part& part) { return part.element == record_element_; };
    for (const Part& part : siblings) {
      if (is_record(part)) deliver(part.place, part.values);
    }
    std::erase_if(siblings, is_record);
  }
  if (names == names_.size() || whole.element == record_element_) {
    deliver(whole.place, whole.values);
  } else {
    siblings.push_back(std::move(whole));
  }
}

void MarkupRecords::deliver(const Place& place, std::span<const Value> values) {
  fields_.clear();
  for (const Value& value : values) {
    fields_.push_back({names_[value.name], value.text, wanted_[value.name]});
    file_.found[wanted_[value.name]] = true;
    held_ -= value.text.size() + kValueOverhead;
  }
  file_.deliver({place, fields_, {}});
}

std::vector<std::string> MarkupRecords::abandon() {
  std::vector<std::string> names;
  if (!record_element_.empty()) names.push_back(record_element_);
  for (const Element& element : open_)
    if (record_element_.empty()) names.push_back(element.name);
  if (names_.size() == 1) names.push_back(names_.front());
  open_.clear();
  text_.clear();
  gathering_.assign(gathering_.size(), false);
  fields_open_ = held_ = 0;
  return names;
}

std::string MarkupRecords::describe_open() const {
  if (open_.empty()) return {};
  return std::format("<{}> of line {}", open_.back().name, open_.back().place.line);
}

}  // namespace catena
