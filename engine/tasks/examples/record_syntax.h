#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/tasks/examples/example_builder.h"
#include "store/error.h"

namespace catena::tasks {

// Turns the records of one file into examples: finds the label, and the text or the features.
class RecordParser {
 public:
  RecordParser(ExampleBuilder& builder, Format format) : builder_(builder), format_(format) {}

  void parse(const Place& place, std::span<const Field> fields);
  // Throws if no record had the labels.
  void finish() const;

 private:
  enum class Role { unused, label, text, number, choice };
  struct Slot {
    std::string field;
    std::string feature;  // the field's name; "x[2]" for the second field named x
    Role role = Role::unused;
    uint32_t column = 0;
  };

  void name_slots(std::span<const Field> fields);
  void find_label(const Place& place);
  void find_text(const Place& place, std::span<const Field> fields);
  void choose_features(const Place& place, std::span<const Field> fields);
  void find_features(const Place& place);
  bool is_ignored(const Slot& slot) const;
  // The field that is `name` in any case, or empty.
  std::string field_named(std::string_view name) const;
  Error lack(const Place& place, std::string_view what, std::string_view remedy) const;
  void check_choice(const Place& place, const Slot& slot, std::string_view cell) const;
  float number(const Place& place, const Slot& slot, std::string_view cell) const;

  ExampleBuilder& builder_;
  Format format_;
  std::vector<Slot> slots_;  // one for each field of the last record
  std::string label_;
  std::string text_;
  std::optional<Error> no_label_;  // put off, as a later record may have one
};

}  // namespace catena::tasks
