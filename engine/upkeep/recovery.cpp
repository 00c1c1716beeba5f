#include "engine/upkeep/recovery.h"

#include <algorithm>

#include "engine/contexts/byte_model.h"
#include "engine/prediction/gap_filler.h"

namespace catena {
namespace {

std::vector<bool> predicted_by_counts(const Model& model, std::string_view text) {
  const ByteModel bytes(model.records());
  ByteModel::Forecast forecast;
  History history = History::of_line("");
  std::vector<bool> predicted;
  for (const uint8_t byte : text) {
    bytes.forecast(bytes.look_up(history), 0, forecast);
    const float own = forecast.probability[byte];
    predicted.push_back(own > 0 && own == std::ranges::max(forecast.probability));
    history = history.after(byte);
  }
  return predicted;
}

std::vector<bool> predicted_by_edges(const Model& model, std::string_view text) {
  constexpr size_t kBehind = 256;
  GapFiller filler(model);
  std::vector<bool> predicted(text.size());
  for (size_t at = 1; at < text.size(); ++at) {
    const size_t behind = std::min(at, kBehind);
    for (const Candidate& first : filler.fill(text.substr(at - behind, behind), "", 1)) {
      const auto right =
          std::ranges::mismatch(first.text, text.substr(at)).in1 - first.text.begin();
      std::fill_n(predicted.begin() + at, right, true);
    }
  }
  return predicted;
}

}  // namespace

std::vector<Run> runs_produced(const Model& model, std::string_view text) {
  const std::vector<bool> predicted = model.settings().order > 0 ? predicted_by_counts(model, text)
                                                                 : predicted_by_edges(model, text);
  std::vector<Run> runs;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!predicted[at]) continue;
    if (runs.empty() || runs.back().end < at) runs.push_back({at, at});
    ++runs.back().end;
  }
  return runs;
}

}  // namespace catena
