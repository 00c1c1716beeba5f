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

constexpr std::string_view kHistoryLog = "history";

// How the summed scores did on the last 10,000 episodes, before learning from each.
Performance online_performance(const Records& records);

std::string encode(const HistoryPoint& point);
HistoryPoint decode_history_point(std::string_view bytes);

}  // namespace catena
