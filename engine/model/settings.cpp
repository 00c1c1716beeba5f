#include "engine/model/settings.h"

#include <algorithm>
#include <array>
#include <format>
#include <vector>

#include "engine/text/numbers.h"
#include "store/error.h"
#include "store/names.h"
#include "store/records/counts.h"

namespace catena {
namespace {

template <class Number>
Setting number(std::string_view name, Number Settings::* member, std::type_identity_t<Number> least,
               std::type_identity_t<Number> most, bool structural, std::string_view help) {
  return {name,
          std::is_integral_v<Number> ? "N" : "X",
          help,
          structural,
          [=](Settings& settings, std::string_view text) {
            if constexpr (std::is_integral_v<Number>) {
              settings.*member = parse_integer(option_name(name), text, least, most);
            } else {
              settings.*member = parse_real(option_name(name), text, least, most);
            }
          },
          [=](const Settings& settings) { return std::format("{}", settings.*member); }};
}

// A switch that, when given, sets `member` to `meaning`.
Setting toggle(std::string_view name, bool Settings::* member, bool meaning, bool structural,
               std::string_view help) {
  return {name,
          "",
          help,
          structural,
          [=](Settings& settings, std::string_view text) {
            if (text != "true" && text != "false")
              throw UsageError("{} is true or false, not '{}'", option_name(name), text);
            settings.*member = (text == "true") == meaning;
          },
          [=](const Settings& settings) { return std::format("{}", settings.*member == meaning); }};
}

struct MethodName {
  Composition::Method method;
  std::string_view name;
  double least = 0, most = 0;  // of its threshold; equal if it has none
};

constexpr std::array kMethods = {
    MethodName{Composition::Method::kAuto, "auto"},
    MethodName{Composition::Method::kPhrases, "phrases"},
    MethodName{Composition::Method::kNone, "none"},
    MethodName{Composition::Method::kBound, "bound", 1, 1024},
    MethodName{Composition::Method::kFrac, "frac", 0, 1},
    MethodName{Composition::Method::kImprove, "improve", -1024, 1024},
    MethodName{Composition::Method::kMu, "mu", 0, 1e12},
};

void parse_composition(Settings& settings, std::string_view text) {
  const size_t colon = text.find(':');
  const auto known = std::ranges::find(kMethods, text.substr(0, colon), &MethodName::name);
  if (known == kMethods.end() || (known->least < known->most) != (colon != text.npos))
    throw UsageError(
        "{} takes auto, phrases, none, or a method and its threshold such as bound:4, frac:0.01, "
        "improve:-3 or mu:50, not '{}'",
        option_name("compose"), text);
  settings.compose = {known->method, 0};
  if (colon == text.npos) return;
  const std::string name = option_name("compose", known->name);
  const std::string_view value = text.substr(colon + 1);
  settings.compose.threshold = known->method == Composition::Method::kBound
                                   ? parse_integer(name, value, known->least, known->most)
                                   : parse_real(name, value, known->least, known->most);
}

std::string show_composition(const Settings& settings) {
  const auto known = std::ranges::find(kMethods, settings.compose.method, &MethodName::method);
  if (known->least == known->most) return std::string(known->name);
  return std::format("{}:{}", known->name, settings.compose.threshold);
}

void parse_memory(Settings& settings, std::string_view text) {
  settings.memory = parse_size(option_name("memory"), text, 32 << 20) >> 20 << 20;
}

std::string show_memory(const Settings& settings) { return size_text(settings.memory); }

Settings preset_named(std::string_view name) {
  Settings settings;
  settings.preset = name;
  if (name == "default" || name == "log") return settings;
  if (name != "paper")
    throw UsageError("{} takes default, log or paper, not '{}'", option_name("preset"), name);
  settings.compose = {Composition::Method::kBound, 5};
  settings.left = settings.right = 3;
  settings.order = 0;
  settings.rate = 0.05;
  return settings;
}

Settings with_values(Settings settings, const SettingValues& values) {
  for (const auto& [name, value] : values) {
    const auto setting = std::ranges::find(all_settings(), name, &Setting::name);
    if (setting == all_settings().end()) throw UsageError("there is no setting '{}'", name);
    setting->parse(settings, value);
  }
  if (settings.positions() == 0)
    throw UsageError("{} and {} cannot both be 0", option_name("left"), option_name("right"));
  return settings;
}

}  // namespace

std::span<const Setting> all_settings() {
  constexpr uint64_t kMostEpisodes = 1'000'000'000'000;
  static const std::vector<Setting> settings = {
      {"preset", "NAME",
       "default; log to learn the patterns of a log; or paper for the paper's learner as published",
       true, [](Settings& to, std::string_view text) { to.preset = preset_named(text).preset; },
       [](const Settings& from) { return from.preset; }},
      {"compose", "METHOD",
       "How new categories are made: auto, phrases, none, bound:LENGTH, frac:SHARE, improve:GAIN "
       "or mu:RATIO",
       false, parse_composition, show_composition},
      number("left", &Settings::left, 0, 64, true, "Neighbours before the target that predict it"),
      number("right", &Settings::right, 0, 64, true, "Neighbours after the target that predict it"),
      number("order", &Settings::order, 0, kMaxOrder, true,
             "Bytes of context in the counts that rank, complete and score; 0 keeps none"),
      number("rate", &Settings::rate, 0.001, 0.5, false, "The weight an update gives its edge"),
      number("margin", &Settings::margin, 0, 1000, false,
             "Update unless the target's score leads by more than this"),
      toggle("no-ratings", &Settings::ratings, false, true, "Keep every predictor's rating at 1"),
      number("recycle-every", &Settings::recycle_every, 1000, kMostEpisodes, false,
             "Episodes in a recycling period"),
      number("recycle-below", &Settings::recycle_below, 0, kMostEpisodes, false,
             "Remove composed categories seen fewer times than this in a whole period"),
      {"memory", "SIZE", "The most memory to use; near it, the least useful is recycled", false,
       parse_memory, show_memory},
      number("seed", &Settings::seed, 0, UINT64_MAX, false, "Seed of the random choices"),
      toggle("bytes", &Settings::bytes, true, true, "Learn bytes, untouched, and not text"),
  };
  return settings;
}

Settings new_settings(const SettingValues& asked) {
  const auto preset = asked.find("preset");
  return with_values(preset == asked.end() ? Settings{} : preset_named(preset->second), asked);
}

Settings changed_settings(const Settings& stored, const SettingValues& asked) {
  Settings changed = with_values(stored, asked);
  for (const Setting& setting : all_settings())
    if (setting.structural && setting.show(changed) != setting.show(stored))
      throw UsageError(
          "the model was created with {}={}, which cannot change; "
          "leave the option out, or train a new model",
          option_name(setting.name), setting.show(stored));
  return changed;
}

SettingValues values_of(const Settings& settings) {
  SettingValues values;
  for (const Setting& setting : all_settings())
    values.emplace(setting.name, setting.show(settings));
  return values;
}

}  // namespace catena
