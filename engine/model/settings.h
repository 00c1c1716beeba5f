#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace catena {

// How two neighbouring categories become a new one.
struct Composition {
  enum class Method { kAuto, kPhrases, kNone, kBound, kFrac, kImprove, kMu };

  Method method = Method::kAuto;
  double threshold = 0;
};

// What a model stores about how it learns. The values here are those of the default preset.
struct Settings {
  std::string preset = "default";
  Composition compose;
  uint32_t left = 1;
  uint32_t right = 1;
  uint32_t order = 8;
  double rate = 0.01;
  double margin = 0.07;
  bool ratings = true;
  uint64_t recycle_every = 10'000'000;
  uint64_t recycle_below = 0;
  uint64_t memory = uint64_t{8} << 30;
  uint64_t seed = 1;
  bool bytes = false;

  bool learns_patterns() const { return preset == "log"; }

  // Edge groups are numbered from the leftmost neighbour to the rightmost.
  uint32_t positions() const { return left + right; }
  int position_of(uint32_t group) const {
    return static_cast<int>(group - left) + (group < left ? 0 : 1);
  }
  uint32_t group_at(int position) const { return left + position - (position < 0 ? 0 : 1); }
};

// One setting as users name it, on the command line and in the catalogue.
struct Setting {
  std::string_view name;
  std::string_view value_name;  // empty for a switch, whose value is "true" or "false"
  std::string_view help;
  bool structural;  // fixed when the model is created
  std::function<void(Settings&, std::string_view)> parse;
  std::function<std::string(const Settings&)> show;
};

std::span<const Setting> all_settings();

// Values by the setting's name.
using SettingValues = std::map<std::string, std::string, std::less<>>;

// A new model's settings: the preset's, but for those asked for. Throws UsageError.
Settings new_settings(const SettingValues& asked);
// An existing model's settings after the changes asked for, none of which may be structural.
Settings changed_settings(const Settings& stored, const SettingValues& asked);
SettingValues values_of(const Settings& settings);

}  // namespace catena
