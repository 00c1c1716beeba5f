#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/storage/task.h"

// The parts of a task to and from the messages of schema/task.capnp. Decoding throws if an index in
// the message is out of range.
namespace catena::tasks {

// A task's summary, and the ids of the sources that it needs.
struct Header {
  TaskSummary summary;  // but for its name, which is in the key
  std::string own;
  std::vector<std::string> borrowed_from;
};

std::string encode(const Header& header);
std::string encode(const Source& source);
std::string encode(const Borrowed& borrowed);  // but for its sources
std::string encode(const TrainingSet& training_set);

Header decode_header(std::string_view bytes);
Source decode_source(std::string_view bytes);
Borrowed decode_borrowed(std::string_view bytes, Sources sources, size_t classes);
TrainingSet decode_training_set(std::string_view bytes);

}  // namespace catena::tasks
