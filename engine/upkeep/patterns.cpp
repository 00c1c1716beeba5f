#include "engine/upkeep/patterns.h"

#include <map>

#include "engine/concepts/pattern_learner.h"
#include "store/catalogue/message.h"

namespace catena {
namespace {

using Kind = schema::ExportPatterns::Kind;

void export_pattern(const PatternTable& table, PatternRef ref,
                    schema::ExportPatterns::Pattern::Builder to) {
  const Pattern& pattern = table[ref];
  to.setId(pattern.id);
  to.setExample(as_data(table.example(ref)));
  to.setLines(pattern.counts.lines);
  to.setWindows(pattern.counts.windows);
  to.setLastSeen(pattern.counts.last_seen);
  to.setSource(pattern.counts.source);
  std::vector<LogToken> tokens;
  decode_template(table.encoded_template(ref), tokens);
  auto list = to.initTokens(tokens.size());
  for (unsigned i = 0; const LogToken& token : tokens) {
    auto item = list[i++];
    item.setKind(static_cast<Kind>(token.kind));
    item.setSpaced(token.spaced);
    item.setWords(token.words);
    item.setValues(token.values);
    if (!token.is_slot()) item.setText(as_data(token.text));
  }
}

void import_pattern(schema::ExportPatterns::Pattern::Reader from, PatternTable& table) {
  if (from.getId() == 0 || from.getId() > table.totals().last_id ||
      from.getExample().size() > kMaxExampleBytes || from.getTokens().size() > 2 * kMaxLogTokens)
    throw CorruptData("pattern {} has the wrong shape", from.getId());
  std::vector<LogToken> tokens;
  for (const auto item : from.getTokens()) {
    const std::string_view text = as_view(item.getText());
    if (item.getKind() > Kind::SLOT || text.size() > kMaxLogLineBytes ||
        text.empty() != (item.getKind() == Kind::SLOT))
      throw CorruptData("pattern {} has a malformed template", from.getId());
    tokens.push_back({text, hash_of_word(text), static_cast<LogToken::Kind>(item.getKind()),
                      item.getSpaced(), item.getWords(), item.getValues()});
  }
  table.add(tokens, as_view(from.getExample()),
            {from.getLines(), from.getWindows(), from.getLastSeen(), from.getSource()},
            from.getId());
}

}  // namespace

void erase_from_patterns(PatternTable& table, const Secret& secret) {
  const auto gives_away = [&](std::string_view text) {
    return text.contains(secret.text()) || secret.has_distinctive_part(text);
  };
  std::vector<LogToken> tokens;
  for (const PatternRef ref : table.all()) {
    decode_template(table.encoded_template(ref), tokens);
    const bool in_example = gives_away(table.example(ref));
    bool in_template = false;
    for (LogToken& token : tokens) {
      if (token.is_slot() || !gives_away(token.text)) continue;
      token = {.spaced = token.spaced, .words = 1};
      in_template = true;
    }
    if (gives_away(template_text(tokens))) {
      table.remove(ref);
    } else if (in_example || in_template) {
      table.rewrite(ref, tokens, "");
    }
  }
}

void merge_patterns(PatternTable& into, const PatternTable& from) {
  const PatternTotals before = into.totals();
  PatternLearner learner(into);
  std::map<uint64_t, uint64_t> sources;
  std::vector<LogToken> tokens;
  for (const PatternRef ref : from.all()) {
    decode_template(from.encoded_template(ref), tokens);
    PatternCounts counts = from[ref].counts;
    if (before.last_id == 0) {
      into.add(tokens, from.example(ref), counts, from[ref].id);
      continue;
    }
    // As in learning, a log whose first pattern is known goes on with that pattern's source.
    uint64_t& source = sources[counts.source];
    counts.source = source;
    counts.last_seen += before.lines;
    const PatternRef twin = learner.learn(tokens, from.example(ref), counts);
    if (into[twin].counts.source == 0) into.counts(twin).source = into[twin].id;
    if (source == 0) source = into[twin].counts.source;
  }
  into.totals().lines += from.totals().lines;
  if (before.last_id == 0) into.totals().last_id = from.totals().last_id;
}

void export_patterns(const PatternTable& table, std::span<const PatternRef> refs,
                     schema::ExportPatterns::Builder to) {
  to.setLastId(table.totals().last_id);
  to.setLines(table.totals().lines);
  to.setSource(table.totals().source);
  auto list = to.initPatterns(refs.size());
  for (unsigned i = 0; i < refs.size(); ++i) export_pattern(table, refs[i], list[i]);
}

void import_patterns(schema::ExportPatterns::Reader from, PatternTable& table) {
  if (from.getLastId() >> 63 != 0) throw CorruptData("the ids of its patterns are out of range");
  table.totals().last_id = from.getLastId();
  table.totals().lines = from.getLines();
  table.totals().source = from.getSource();
  for (const auto pattern : from.getPatterns()) import_pattern(pattern, table);
}

}  // namespace catena
