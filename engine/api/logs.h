#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/api/text_source.h"
#include "engine/concepts/finding.h"
#include "engine/model/model.h"

// Logs, read with the patterns of a model of the preset "log". All calls throw for another model.
namespace catena {

struct PatternSummary {
  uint64_t id;
  std::string template_text;
  uint64_t count;
  std::string example;  // empty if it was forgotten
};

// The most frequent first.
std::vector<PatternSummary> list_patterns(const Model& model);

struct LogSource {
  TextSource source{};  // each of its texts is one line, or several
  InputOptions reading{};
  OnProgress on_progress{};
};

struct ParsedLine {
  std::string_view file;
  uint64_t number;
  uint64_t pattern;  // 0 if the model has none for it
  std::string_view template_text;
  std::span<const std::string_view> values;  // one for each slot
};

// Calls `each` for every line. What it gets lasts until it returns.
void parse_log(const Model& model, const LogSource& log,
               const std::function<void(const ParsedLine&)>& each);

// The kinds of message that are new, or far more or less frequent, the most telling first.
std::vector<Finding> diff_log(const Model& model, const LogSource& log);

struct WatchRequest {
  std::filesystem::path model;
  std::vector<std::string> files{};  // to follow; or one pipe, which "-" may name
  std::vector<std::string> fields{};
  bool from_end = false;  // pass over what the files hold already
};

// All are called on the caller's thread.
struct WatchMonitor {
  // Each new kind, once. At the end, as Change::kMore, those that have recurred since.
  std::function<void(const Finding&)> on_finding;
  // A kind whose count has grown tenfold since it was last told of.
  std::function<void(const Finding&)> on_repeats;
  std::function<void(std::string_view)> on_remark;
  // Called several times a second. What it throws is passed on.
  std::function<bool()> should_stop;
};

// Runs until the pipe ends or the monitor stops it, with the model's latest checkpoint.
void watch_log(const WatchRequest& request, const WatchMonitor& monitor);

// Throws unless the model learns patterns.
const PatternTable& patterns_of(const Model& model);

}  // namespace catena
