#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "engine/model/model.h"
#include "engine/prediction/limits.h"
#include "tools/cli/evaluation.h"
#include "tools/cli/parse_options.h"

// The long jobs, as the C++ library and the Python module both offer them.
namespace catena {

// Looks in on a job ten times a second at most. To stop the job, `look` throws.
class Watch {
 public:
  using Look = std::function<void(const InputProgress&)>;
  explicit Watch(Look look = {}) : look_(std::move(look)) {}

  void operator()(const InputProgress& progress = {});

 private:
  Look look_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// Either files, or a function that gives the next few texts, and none at the end. Each text is a
// document, taken as it is.
struct TextSource {
  std::vector<std::string> files{};
  std::function<std::vector<std::string>()> next_texts{};
};

// One document. The sink gets ticks within a long one.
void pass_document(std::string_view text, InputProgress& progress, TextSink& sink);

// Returns `value`, or throws UsageError.
uint32_t from_one_to(uint32_t most, std::string_view name, int64_t value);

struct Trained {
  HistoryPoint point;
  uint64_t skipped_bytes = 0;
};

// `options` are those of cattrain. What `watch` or the source throws is passed on after a
// checkpoint.
Trained train_model(const std::filesystem::path& path, const TextSource& source,
                    const Options& options, Watch watch);

// `options` are those of cateval, but for --adapt and --report. `adapting` is the model itself, if
// it is to learn on the way.
Evaluated evaluate_model(const Model& model, const TextSource& source, const Options& options,
                         Watch watch, MutableModel* adapting = nullptr);

}  // namespace catena
