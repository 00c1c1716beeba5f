#include <array>
#include <chrono>
#include <deque>
#include <memory>
#include <ranges>
#include <thread>
#include <utility>

#include "engine/api/logs.h"
#include "engine/concepts/log_comparison.h"
#include "engine/input/files.h"
#include "engine/input/followed_file.h"
#include "engine/input/json_log.h"
#include "engine/input/line_sink.h"
#include "store/error.h"

namespace catena {
namespace {

using Time = std::chrono::steady_clock;
using namespace std::chrono_literals;

// New kinds that are remembered, and so not reported again.
constexpr size_t kMostKinds = 5000;
// An event that no line has followed for this long is taken to be whole.
constexpr auto kEventWait = 150ms;
constexpr auto kReportInterval = 200ms;

// Thrown through the reading of a pipe, to end it.
struct StopAsked {};

// What is being read of one file or pipe.
struct OpenEvent {
  LogEvent event;
  bool has_grown = false;
  Time::time_point grew{};
};

class Watcher {
 public:
  Watcher(const WatchRequest& request, const WatchMonitor& monitor)
      : request_(request),
        monitor_(monitor),
        checkpoint_(latest_checkpoint()),
        model_(std::make_unique<Model>(request.model)),
        comparison_(patterns_of(*model_), kMostKinds),
        events_(request.files.size()) {}

  void read_pipe() try {
    LineSink lines([&](std::string_view line, const Document& document, uint64_t number) {
      if (events_[0].event.file.empty()) events_[0].event.file = document.file;
      add(0, line, number);
    });
    WatchedSink sink(lines, [&](const InputProgress&) {
      if (!tick()) throw StopAsked();
    });
    InputOptions reading;
    reading.fields = request_.fields;
    reading.remark = monitor_.on_remark;
    read_text(request_.files, model_->reading(reading), sink);
  } catch (const StopAsked&) {
  }

  void follow_files() {
    std::deque<FollowedFile> files(request_.files.begin(), request_.files.end());
    for (size_t i = 0; i < files.size(); ++i) {
      events_[i].event.file = request_.files[i];
      while (request_.from_end && files[i].read_some([](std::string_view, uint64_t) {})) {
      }
    }
    JsonLogLines json(request_.fields);
    while (tick()) {
      bool any = false;
      for (size_t i = 0; i < files.size(); ++i) {
        any |= files[i].read_some([&](std::string_view line, uint64_t number) {
          for (const Field& field : json.texts_of(line))
            for (const auto part : std::views::split(field.value, '\n'))
              add(i, std::string_view(part), number);
        });
      }
      if (!any) std::this_thread::sleep_for(50ms);
    }
  }

  void finish() {
    for (OpenEvent& open : events_) comparison_.judge(open.event);
    for (const Finding& finding : comparison_.take_new()) monitor_.on_finding(finding);
    for (const Finding& finding : comparison_.recurred()) monitor_.on_finding(finding);
  }

 private:
  void add(size_t input, std::string_view line, uint64_t number) {
    comparison_.add(events_[input].event, line, number);
    events_[input].has_grown = true;
  }

  // Returns false if it is time to stop.
  bool tick() {
    const Time::time_point now = Time::now();
    for (OpenEvent& open : events_) {
      if (std::exchange(open.has_grown, false)) open.grew = now;
      if (now >= open.grew + kEventWait) comparison_.judge(open.event);
    }
    if (now >= reported_ + kReportInterval) {
      reported_ = now;
      for (const Finding& finding : comparison_.take_new()) monitor_.on_finding(finding);
      for (const Finding& finding : comparison_.take_multiplied()) monitor_.on_repeats(finding);
      take_up_checkpoint();
    }
    return !monitor_.should_stop();
  }

  // The totals tell apart two models that have had the same path.
  std::array<uint64_t, 4> latest_checkpoint() const {
    const uint64_t number = Snapshot(request_.model).checkpoint_number();
    const Model model(request_.model);
    const PatternTotals& totals = model.records().patterns.totals();
    return {number, totals.lines, totals.text_units, totals.index_entries};
  }

  // While the model cannot be read, as when it is being made anew, the last one serves.
  void take_up_checkpoint() try {
    const auto latest = latest_checkpoint();
    if (latest == checkpoint_ && trouble_.empty()) return;
    auto model = std::make_unique<Model>(request_.model);
    comparison_.compare_with(patterns_of(*model));
    model_ = std::move(model);
    checkpoint_ = latest;
    trouble_.clear();
  } catch (const Error& error) {
    if (std::exchange(trouble_, error.what()) != error.what())
      monitor_.on_remark(trouble_ + "; going on with the patterns as they were");
  }

  const WatchRequest& request_;
  const WatchMonitor& monitor_;
  std::array<uint64_t, 4> checkpoint_;
  std::unique_ptr<Model> model_;
  std::string trouble_;
  LogComparison comparison_;
  std::vector<OpenEvent> events_;
  Time::time_point reported_ = Time::now();
};

}  // namespace

void watch_log(const WatchRequest& request, const WatchMonitor& monitor) {
  if (request.files.empty()) throw UsageError("name at least one file to follow");
  const bool has_pipe = std::ranges::any_of(request.files, is_pipe);
  if (has_pipe && request.files.size() > 1)
    throw UsageError("a pipe cannot be followed together with other files; watch it by itself");
  Watcher watcher(request, monitor);
  has_pipe ? watcher.read_pipe() : watcher.follow_files();
  watcher.finish();
}

}  // namespace catena
