#include "tools/python/fitted.h"

#include <format>

#include "engine/tasks/calibrate.h"
#include "engine/tasks/examples/example_builder.h"
#include "engine/tasks/examples/record_syntax.h"
#include "engine/tasks/storage/codec.h"
#include "store/catalogue/message.h"
#include "store/error.h"

namespace catena {
namespace {

using namespace tasks;

void add_numbers(const Rows& rows, size_t row, const Place& place, ExampleBuilder& builder) {
  const bool sparse = !rows.starts.empty();
  const size_t width = rows.values.size() / rows.count;
  const size_t begin = sparse ? rows.starts[row] : row * width;
  const size_t end = sparse ? rows.starts[row + 1] : begin + width;
  for (size_t at = begin; at < end; ++at) {
    const float value = rows.values[at];
    if (value == 0) continue;
    const uint32_t column = sparse ? rows.columns[at] : at - begin;
    if (std::abs(value) > kLargestValue)
      throw UsageError("X[{}, {}]: {}", place.line - 1, column,
                       number_complaint(std::format("{}", value)));
    builder.add_value(rows.names.empty() ? builder.numbered_column(column + 1) : column, value);
  }
}

// Reads a table as cattask would, except that a column named "text" does not displace the others.
Examples take_table(const Rows& rows, size_t& row, size_t most_bytes,
                    std::span<const std::string> labels, const Layout* layout) {
  const Labels need = labels.empty() ? Labels::ignored : Labels::needed;
  ReadOptions options;
  options.label = "(y)";
  options.beside_text = rows.names;
  if (layout == nullptr) options.choices = rows.categorical;
  ExampleBuilder builder(options, layout, need);
  builder.labeller().take_whole();
  const RecordQuery query = query_for_examples(options, layout, need);
  RecordParser parser(builder, query, Format::table);
  std::vector<Field> fields;
  for (; row < rows.count && builder.bytes() + builder.rows() * 128 < most_bytes; ++row) {
    fields = {{options.label, labels.empty() ? std::string_view() : labels[row]}};
    for (size_t i = 0; i < rows.names.size(); ++i)
      fields.push_back({rows.names[i], rows.texts[row * rows.names.size() + i]});
    parser.parse({{"X", row + 1}, fields, {}});
  }
  parser.finish();
  if (layout == nullptr) builder.layout().label.clear();
  return builder.take();
}

// Takes rows from `row` on, until they fill `most_bytes`. Without labels they are to be predicted.
Examples take_examples(const Rows& rows, size_t& row, size_t most_bytes,
                       std::span<const std::string> labels, const Layout* layout) {
  if (!rows.texts.empty() && !rows.names.empty())
    return take_table(rows, row, most_bytes, labels, layout);
  const ReadOptions options;
  ExampleBuilder builder(options, layout, labels.empty() ? Labels::ignored : Labels::needed);
  builder.labeller().take_whole();
  const Form numbers = rows.names.empty() ? Form::indexed : Form::columns;
  builder.expect(rows.texts.empty() ? numbers : Form::text, {"X", 1});
  builder.layout().numbers = rows.names;
  for (const std::string& name : rows.names) builder.named_column(name);
  for (; row < rows.count && builder.bytes() + builder.rows() * 128 < most_bytes; ++row) {
    const Place place{"X", row + 1};
    rows.texts.empty() ? add_numbers(rows, row, place, builder) : builder.add_text(rows.texts[row]);
    const std::string_view label = labels.empty() ? std::string_view() : labels[row];
    builder.end_row(place, {&label, 1});
  }
  return builder.take();
}

Learned unpack(std::span<const std::string> parts) try {
  if (parts.size() < 4) throw Error("the pickled classifier is damaged");
  Task task{decode_header(parts[1]).summary,
            std::make_shared<const Source>(decode_source(parts[2])), std::nullopt};
  task.summary.name = parts[0];
  if (parts.size() > 4) {
    Sources sources;
    for (const std::string& part : parts.subspan(5))
      sources.push_back(std::make_shared<const Source>(decode_source(part)));
    task.borrowed = decode_borrowed(parts[4], std::move(sources), task.summary.classes.size());
  }
  TrainingSet training_set = decode_training_set(parts[3]);
  if (!task.summary.calibration)
    task.summary.calibration = calibrate(task, training_set.examples, {});
  return {std::move(task), std::move(training_set), std::nullopt};
} catch (const kj::Exception&) {
  throw Error("the pickled classifier is damaged");
}

}  // namespace

Fitted::Fitted(const std::string& model, const std::string& name, const Rows& rows,
               const std::vector<std::string>& labels, const TaskOptions& options,
               const Fitted* earlier, Watch watch)
    : learned_([&] {
        if (labels.size() != rows.count)
          throw UsageError("X has {} rows, but y has {} labels", rows.count, labels.size());
        if (model.empty() && !options.sources.empty())
          throw UsageError("sources are tasks of a model; give the model too");
        const TaskStore store = model.empty() ? TaskStore::none() : TaskStore::open(model);
        const TaskLearner learner(store, {.tick = [&](uint64_t) { watch(); }});
        size_t row = 0;
        Examples examples = take_examples(
            rows, row, SIZE_MAX, labels, earlier != nullptr ? &earlier->summary().layout : nullptr);
        if (earlier == nullptr) return learner.learn(name, std::move(examples), options);
        return learner.add(earlier->learned_.task, earlier->training_set(), examples, options);
      }()) {}

Fitted::Fitted(const std::string& model, const std::string& name)
    : origin_(TaskStore::open(model)),
      learned_{load_calibrated(*origin_, name), {}, std::nullopt} {}

Fitted::Fitted(std::span<const std::string> parts) : learned_(unpack(parts)) {}

TrainingSet Fitted::training_set() const {
  if (!origin_) return learned_.training_set;
  TrainingSet training_set;
  if (origin_->load(summary().name, &training_set).own->id != learned_.task.own->id)
    throw Error("the task \"{}\" has changed since it was loaded; load it again", summary().name);
  return training_set;
}

void Fitted::predict(const Rows& rows, size_t evidence, Watch watch,
                     const std::function<void(const Prediction&)>& take) const {
  for (size_t row = 0; row < rows.count; watch()) {
    const size_t batch_bytes = rows.texts.empty() ? 1 << 20 : 2 << 20;
    const Examples batch = take_examples(rows, row, batch_bytes, {}, &summary().layout);
    for (const Prediction& prediction : classifier_.predict(batch, evidence)) take(prediction);
  }
}

void Fitted::save(const std::string& model, const std::string& name, bool replace) const {
  Task task = learned_.task;
  task.summary.name = name;
  TaskStore::open_or_prepare(model).save(task, training_set(),
                                         replace ? Existing::replace : Existing::refuse);
}

std::vector<std::string> Fitted::pack() const {
  const Task& task = learned_.task;
  std::vector parts{summary().name, encode(Header{summary(), "", {}}), encode(*task.own),
                    encode(training_set())};
  if (!task.borrowed) return parts;
  parts.push_back(encode(*task.borrowed));
  for (const auto& source : task.borrowed->sources) parts.push_back(encode(*source));
  return parts;
}

}  // namespace catena
