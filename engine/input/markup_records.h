#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/formats.h"

namespace catena {

// Finds the records among a file's elements. The first element to close with every name in it is a
// record; so from then on is each element called the same, even one that lacks a name, such as an
// article with a date and no body. Names match in any case, with or without a namespace prefix.
class MarkupRecords {
 public:
  // The names are those of the required fields. `file` must outlive this.
  explicit MarkupRecords(const RecordFile& file);

  // `attributes` alternates names and values and ends with null. Values and text are escaped.
  void open(const Place& place, std::string_view name, const char** attributes);
  void text(std::string_view text);
  void close();

  // The innermost element that is open, and where it began.
  std::string describe_open() const;
  // Drops the elements that are open. Returns the names of those with which a record may begin.
  std::vector<std::string> abandon();

 private:
  struct Value {
    size_t name;  // in names_
    std::string text;
  };
  // The fields inside an element that has closed without being a record.
  struct Part {
    std::string element;
    Place place;
    std::vector<Value> values;
  };
  struct Element {
    std::string name;
    Place place;
    std::vector<Value> attributes;
    std::vector<Part> parts;
    size_t field = kNone;   // the name that it is gathering text for
    size_t text_start = 0;  // in text_
    size_t gap_start = 0;   // of the text since its last child
    bool has_text = false;  // of its own, other than white space
    bool has_children = false;
  };

  static constexpr size_t kNone = SIZE_MAX;

  size_t find_name(std::string_view name) const;
  void separate_children(Element& parent, bool closing);
  std::vector<Value> collect(Element& element);
  void deliver(const Place& place, std::span<const Value> values);
  void hold(size_t bytes);

  const RecordFile& file_;
  std::vector<std::string> names_;
  std::vector<size_t> wanted_;  // by name: its index in the query
  std::vector<Element> open_;
  std::vector<bool> gathering_;   // by name: an open element is gathering text for it
  std::vector<bool> is_element_;  // by name: seen as an element, so attributes do not count
  std::string record_element_;
  std::string text_;  // of the outermost element that is gathering
  size_t fields_open_ = 0;
  size_t held_ = 0;  // bytes in the values not yet delivered
  std::vector<Field> fields_;
};

}  // namespace catena
