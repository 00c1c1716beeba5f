#include "engine/prediction/novelty.h"

#include "engine/contexts/text_scorer.h"

namespace catena {

LineScore score_line(const Model& model, std::string_view line) {
  std::vector<float> bits(line.size());
  TextScorer(model.records(), "").read(line, bits);
  return weigh_line(line, bits);
}

}  // namespace catena
