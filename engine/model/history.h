#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace catena {

struct Records;

struct Performance {
  double matching = 0;
  double mean_length = 0;
  double mean_frequency = 0;  // of the targets in training; measured in tests only
};

// The model at one moment of its training.
struct HistoryPoint {
  uint64_t episodes = 0;
  uint64_t characters = 0;
  uint64_t categories = 0;
  uint64_t edges = 0;
  uint32_t pass = 0;
  Performance online;
  std::optional<Performance> test;
};

// How the model did on a month before it learned it.
struct MonthScore {
  std::string month;
  uint64_t characters = 0;
  double matching = 0;
  double coverage = 0;
};

constexpr std::string_view kHistoryLog = "history";
constexpr std::string_view kMonthsLog = "months";

// How the summed scores did on the last 10,000 episodes, before learning from each.
Performance online_performance(const Records& records);
// The model as it is now, untested.
HistoryPoint history_point(const Records& records, uint32_t pass);

std::string encode(const HistoryPoint& point);
HistoryPoint decode_history_point(std::string_view bytes);
std::string encode(const MonthScore& score);
MonthScore decode_month_score(std::string_view bytes);

}  // namespace catena
