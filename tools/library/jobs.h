#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "engine/evaluation/breakdown.h"
#include "engine/model/model.h"
#include "tools/shell/parse_options.h"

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
inline constexpr uint32_t kMostCandidates = 1000;
inline constexpr uint32_t kMostWords = 32;

struct Trained {
  HistoryPoint point;
  uint64_t skipped_bytes = 0;
};

// `options` are those of cattrain. What `watch` or the source throws is passed on after a
// checkpoint.
Trained train_model(const std::filesystem::path& path, const TextSource& source,
                    const Options& options, Watch watch);

struct Evaluated {
  Tally total;
  Breakdown breakdown;
  double share_in_training = 0;
};

struct EvaluationRequest {
  Options options;  // those that read input, and threads
  int64_t top = 5;
  std::string by{};                  // "file", "month" or neither
  MutableModel* adapting = nullptr;  // the model itself, if it is to learn on the way
};

Evaluated evaluate_model(const Model& model, const TextSource& source,
                         const EvaluationRequest& request, Watch watch);

}  // namespace catena
