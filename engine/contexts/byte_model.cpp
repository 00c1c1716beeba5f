#include "engine/contexts/byte_model.h"

#include <string>

namespace catena {

Context ByteModel::context(std::string_view text) const {
  text.remove_prefix(text.size() - std::min<size_t>(text.size(), order()));
  Context context;
  context.nodes.fill(root_);
  context.depth = context.known = text.size();
  // All the suffixes go down together, so that their cache misses overlap.
  for (uint32_t done = 0; done < context.depth; ++done) {
    for (uint32_t length = done + 1; length <= context.depth; ++length) {
      const Children children = counts_.children(context.nodes[length]);
      const uint32_t place = children.find(text[text.size() - length + done]);
      if (place == children.size) {
        context.depth = length - 1;
      } else {
        context.nodes[length] = children.nodes[place];
        counts_.prefetch_children(context.nodes[length]);
      }
    }
  }
  return context;
}

Context ByteModel::line_context(std::string_view text) const {
  return text.size() >= order() ? context(text) : context('\n' + std::string(text));
}

void ByteModel::forecast(const Context& context, float neglect, Forecast& forecast) const {
  for (uint32_t i = 0; i < forecast.size; ++i) forecast.probability[forecast.bytes[i]] = 0;
  uint32_t size = 0;
  float left = 1;
  for (uint32_t length = context.depth + 1; length-- > 0 && left >= neglect;) {
    if (context.nodes[length].fanout == 0) continue;
    const Blend mix = blend(context, length);
    left /= mix.total;
    for (uint32_t place = 0; place < mix.children.size; ++place) {
      const uint8_t byte = mix.children.bytes[place];
      float& probability = forecast.probability[byte];
      const bool was_zero = probability == 0;
      probability += left * mix.share_at(place);
      forecast.bytes[size] = byte;
      size += was_zero && probability > 0 ? 1 : 0;
    }
    left *= mix.escape;
  }
  forecast.size = size;
}

}  // namespace catena
