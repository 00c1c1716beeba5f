#include "engine/inspection/node_report.h"

#include <algorithm>
#include <set>

#include "engine/contexts/occurrences.h"
#include "engine/inspection/similarity.h"
#include "engine/prediction/gap_filler.h"
#include "engine/prediction/limits.h"
#include "engine/prediction/segmenter.h"

namespace catena {
namespace {

std::vector<WeightedText> categories_near(const Vocabulary& vocabulary, const std::string& text,
                                          size_t top) {
  std::set<CategoryId> found;
  for (size_t start = 0; start < text.size(); ++start)
    vocabulary.for_each_match(std::string_view(text).substr(start),
                              [&](Match match) { found.insert(match.category); });
  for (char added = ' '; added <= '~'; ++added)
    found.insert({vocabulary.find(text + added), vocabulary.find(added + text)});
  found.erase(kNoCategory);
  found.erase(vocabulary.find(text));

  std::vector<WeightedText> near;
  near.reserve(found.size());
  for (const CategoryId id : found)
    near.push_back({std::string(vocabulary.text(id)), 1.0 * vocabulary[id].frequency});
  std::ranges::stable_sort(near, std::greater{}, [](const WeightedText& entry) {
    return std::pair(entry.text.size(), entry.weight);
  });
  near.resize(std::min(near.size(), top));
  return near;
}

void report_counts(const Model& model, size_t top, NodeReport& report) {
  const Counts& counts = model.records().counts;
  if (const auto found = occurrences_of(counts, report.text, model.settings().bytes)) {
    report.count = found->count;
    report.count_is_exact = counts.totals().pruned == 0;
    for (const auto& [character, count] : found->next_characters)
      report.next_characters.push_back({character, 1.0 * count});
    std::ranges::stable_sort(report.next_characters, std::greater{}, &WeightedText::weight);
    report.next_characters.resize(std::min(report.next_characters.size(), top));
  }
  Completer completer(model);
  const CompletionOptions options{.top = std::min<size_t>(top, kMostCandidates),
                                  .starts_line = false};
  for (const Completion& completion : completer.complete(report.text, options))
    report.next.push_back({completion.text, completion.probability});
}

}  // namespace

CategoryReport report_category(const Model& model, CategoryId id, size_t top) {
  const Vocabulary& vocabulary = model.vocabulary();
  const Category& category = vocabulary[id];
  CategoryReport report{id,
                        static_cast<uint32_t>(category.characters),
                        category.created,
                        category.last_seen,
                        category.frequency,
                        category.frequency_since(model.records().clock->period_start),
                        {},
                        {}};
  const std::string text(vocabulary.text(id));
  if (!category.is_primitive())
    report.parts = {text.substr(0, category.split), text.substr(category.split)};

  for (uint32_t index = 0; index < model.settings().positions(); ++index) {
    const EdgeGroup& group = model.graph().groups(id)[index];
    const Edges edges = model.graph().edges(group);
    GroupReport& listed = report.groups.emplace_back();
    listed = {model.settings().position_of(index), 1.0 * group.rating / kRatingOne, edges.size, {}};
    for (size_t i = 0; i < std::min<size_t>(edges.size, top); ++i)
      listed.edges.push_back(
          {std::string(vocabulary.text(edges.targets[i])), 1.0 * edges.weights[i] / kWeightOne});
  }
  return report;
}

NodeReport report_node(const Model& model, std::string_view text, size_t top) {
  NodeReport report;
  report.text = text;
  if (const CategoryId id = model.vocabulary().find(text); id != kNoCategory) {
    report.category = report_category(model, id, top);
    report.similar = similar_categories(model, id, top);
  }
  if (model.settings().order > 0) {
    report_counts(model, top, report);
  } else {
    GapFiller filler(model);
    for (const Candidate& candidate : filler.fill(text, "", top))
      report.next.push_back({std::string(candidate.text), candidate.score});
  }
  for (const Token& token : segment(model, text)) {
    report.segments.emplace_back(text.substr(0, token.bytes));
    text.remove_prefix(token.bytes);
  }
  report.near = categories_near(model.vocabulary(), report.text, top);
  return report;
}

}  // namespace catena
