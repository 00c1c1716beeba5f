#include "engine/contexts/byte_model.h"

namespace catena {
namespace {

History extended(History history, std::string_view text) {
  for (const uint8_t byte : text.substr(text.size() - std::min<size_t>(text.size(), kMaxOrder)))
    history = history.after(byte);
  return history;
}

}  // namespace

History History::of(std::string_view text) { return extended({}, text); }

History History::of_line(std::string_view text) {
  History history = extended(History{}.after('\n'), text);
  text.remove_prefix(text.size() - std::min<size_t>(text.size(), LineEnds::kColumns - 1));
  history.column = text.size() - (text.rfind('\n') + 1);
  return history;
}

Context ByteModel::look_up(const History& history, uint32_t first_table) const {
  Context context{history, cache_ != nullptr && history.known >= ShortContextCache::kLength &&
                               first_table < ShortContextCache::kTables};
  if (context.uses_cache) first_table = ShortContextCache::kTables;
  for (uint32_t table = first_table; table < counts_.tables(); ++table)
    if (applies(table, history))
      context.entries[table] = counts_.find(table, context_in(table, history));
  return context;
}

float ByteModel::probability(const Context& context, uint8_t byte, float shorter) const {
  if (context.uses_cache) shorter = short_probability(context.history.bytes, byte);
  for (uint32_t table = context.uses_cache ? ShortContextCache::kTables : 0;
       table < counts_.tables(); ++table) {
    if (context.entries[table] == 0) continue;
    const Observed observed = counts_.observe(context.entries[table], byte);
    shorter = Interpolation(smoothing_, table, observed).probability(observed.count, shorter);
  }
  return std::max(shorter, kLeast);
}

float ByteModel::fill_cache(ContextBytes context, uint8_t byte) const {
  Context short_contexts;
  for (uint32_t table = 0; table < ShortContextCache::kTables; ++table)
    short_contexts.entries[table] = counts_.find(table, context);
  const float result = probability(short_contexts, byte);
  cache_->put(ShortContextCache::key_of(static_cast<uint64_t>(context), byte), result);
  return result;
}

void ByteModel::forecast(const Context& context, float neglect, Forecast& forecast) const {
  for (uint32_t i = 0; i < forecast.size; ++i) forecast.probability[forecast.bytes[i]] = 0;
  uint32_t size = 0;
  float left = 1;
  for (uint32_t table = counts_.tables(); table-- > 0 && left >= neglect;) {
    const Counts::Entry entry = context.uses_cache && table < ShortContextCache::kTables
                                    ? counts_.find(table, context.history.bytes)
                                    : context.entries[table];
    if (entry == 0) continue;
    const Interpolation step(smoothing_, table, counts_.observe(entry, 0));
    counts_.for_each_successor(entry, [&](uint8_t byte, uint32_t count) {
      float& probability = forecast.probability[byte];
      const bool was_zero = probability == 0;
      probability += left * step.share(count);
      forecast.bytes[size] = byte;
      size += was_zero && probability > 0 ? 1 : 0;
    });
    left *= step.escape;
  }
  forecast.size = size;
}

}  // namespace catena
