#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/input/text_input.h"
#include "engine/tasks/examples/examples.h"

// Examples from LIBSVM files, fastText lines, plain lines, CSV, TSV and JSON Lines.
namespace catena::tasks {

struct ReadOptions {
  InputOptions input;               // `fields` name the text
  std::string label;                // the field that holds the label
  std::string id_field;             // the field that identifies a row
  std::string positive;             // make it this label against all others
  std::vector<std::string> ignore;  // fields that are no features
  std::vector<std::string>
      choices;  // fields whose values are names, even if they look like numbers
  std::vector<std::string> beside_text;  // fields to learn from besides a text that is named
  bool decimal_comma = false;
  std::function<void(const InputProgress&)> tick;
};

// Reads labelled examples, at least one. `layout` is that of the task they are for; without it they
// are for a new task, and must have two classes or more.
Examples read_examples(std::span<const std::string> files, const ReadOptions& options,
                       const Layout* layout = nullptr);

enum class Labels { needed, ignored };

// Reads examples for a task in batches, so that memory does not grow with the input. A batch also
// ends when a pipe falls silent.
void stream_examples(std::span<const std::string> files, const ReadOptions& options,
                     const Layout& layout, Labels labels,
                     const std::function<void(const Examples&)>& take);

}  // namespace catena::tasks
