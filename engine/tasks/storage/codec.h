#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/task.h"

// The parts of a task to and from the messages of schema/task.capnp. Decoding throws if an index in
// the message is out of range.
namespace catena::tasks {

struct Head {
  TaskSummary summary;  // but for its name, which is in the key
  std::string own;
  std::vector<std::string> borrowed_from;
};

std::string encode(const Head& head);
std::string encode(const Source& source);
std::string encode(const Borrowed& borrowed);  // but for its sources
std::string encode(const Experience& experience);

Head decode_head(std::string_view bytes);
Source decode_source(std::string_view bytes);
Borrowed decode_borrowed(std::string_view bytes, Sources sources, size_t classes);
Experience decode_experience(std::string_view bytes);

}  // namespace catena::tasks
