#include <nlohmann/json.hpp>

#include "engine/prediction/segmenter.h"
#include "tools/catpredict/verbs.h"
#include "tools/cli/views.h"
#include "tools/cli/watched_sink.h"

namespace catena {
namespace {

std::string line_for(CategoryId id, std::string_view text, bool json) {
  return (json ? dump(json_of(Segment{id, text, {}, {}})) : in_quotes(text)) + '\n';
}

}  // namespace

void run_segment(const Model& model, const PredictRequest& request) {
  // Formatting costs more than segmenting, so the lines of recent categories are kept.
  struct Line {
    CategoryId id = kNoCategory;
    std::string text;
  };
  std::vector<Line> lines(
      std::bit_ceil(std::min<uint64_t>(model.vocabulary().id_limit(), 1 << 17)));
  std::string out;
  Segmenter segmenter(model, [&](std::span<const Token> tokens, std::string_view text) {
    out.clear();
    for (const Token& token : tokens) {
      Line& line = lines[static_cast<size_t>(token.category) & (lines.size() - 1)];
      if (line.id != token.category || token.category == kNoCategory)
        line = {token.category,
                line_for(token.category, text.substr(0, token.bytes), request.json)};
      out += line.text;
      text.remove_prefix(token.bytes);
    }
    print(out);
  });
  read_watched(request.inputs, model.reading(request.filter.records.reading), segmenter,
               request.quiet || output_is_terminal());
}

}  // namespace catena
