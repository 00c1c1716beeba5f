#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/tasks/examples/example_builder.h"

namespace catena::tasks {

// Turns the records of one file into examples: finds the label, and the text or the features.
class RecordParser {
 public:
  explicit RecordParser(ExampleBuilder& builder) : builder_(builder) {}

  void parse(const Place& place, std::span<const Field> fields);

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
  [[noreturn]] void lacks(const Place& place, std::string_view what, std::string_view remedy) const;
  void check_choice(const Place& place, const Slot& slot, std::string_view cell) const;
  float number(const Place& place, const Slot& slot, std::string_view cell) const;

  ExampleBuilder& builder_;
  std::vector<Slot> slots_;  // one for each field of the last record
  std::string label_;
  std::string text_;
};

}  // namespace catena::tasks
