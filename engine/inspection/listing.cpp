#include "engine/inspection/listing.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace catena {
namespace {

// All but the text.
ListEntry figures_of(const Model& model, CategoryId id) {
  const Category& category = model.vocabulary()[id];
  ListEntry entry{id, {}, category.frequency, static_cast<uint32_t>(category.characters), 0, 0};
  for (const EdgeGroup& group : std::span(model.graph().groups(id), model.settings().positions())) {
    entry.rating = std::max(entry.rating, 1.0 * group.rating / kRatingOne);
    entry.degree += group.size;
  }
  return entry;
}

double key_of(const Model& model, CategoryId id, ListOrder order) {
  switch (order) {
    case ListOrder::kFrequency:
      return model.vocabulary()[id].frequency;
    case ListOrder::kLength:
      return model.vocabulary()[id].characters;
    case ListOrder::kRating:
      return figures_of(model, id).rating;
    case ListOrder::kDegree:
      return figures_of(model, id).degree;
  }
  return 0;
}

// for_each(visit) offers the categories to choose from.
template <class ForEach>
std::vector<ListEntry> best_of(const Model& model, const ListQuery& query, ForEach for_each) {
  const Vocabulary& vocabulary = model.vocabulary();
  using Rank = std::tuple<double, double, CategoryId>;  // the least comes first
  std::priority_queue<Rank> best;
  for_each([&](CategoryId id) {
    const uint64_t frequency = vocabulary[id].frequency;
    if (frequency < query.min_frequency) return;
    if (!query.containing.empty() && !query.matches(vocabulary.text(id))) return;
    const Rank rank{-key_of(model, id, query.order), -1.0 * frequency, id};
    if (best.size() < query.top || (!best.empty() && rank < best.top())) best.push(rank);
    if (best.size() > query.top) best.pop();
  });

  std::vector<ListEntry> entries;
  for (; !best.empty(); best.pop()) {
    const CategoryId id = std::get<CategoryId>(best.top());
    entries.push_back(figures_of(model, id));
    entries.back().text = vocabulary.text(id);
  }
  std::ranges::reverse(entries);
  return entries;
}

}  // namespace

bool ListQuery::matches(std::string_view text) const {
  return text.contains(containing) ||
         (ignore_case && in_one_case(text).contains(in_one_case(containing)));
}

const std::map<std::string, ListOrder>& list_orders() {
  static const std::map<std::string, ListOrder> orders = {{"frequency", ListOrder::kFrequency},
                                                          {"length", ListOrder::kLength},
                                                          {"rating", ListOrder::kRating},
                                                          {"degree", ListOrder::kDegree}};
  return orders;
}

std::vector<ListEntry> list_categories(const Model& model, const ListQuery& query) {
  return best_of(model, query, [&](auto visit) { model.vocabulary().for_each(visit); });
}

std::vector<ListEntry> list_categories(const Model& model, const CategoryIndex& index,
                                       const ListQuery& query) {
  const std::vector<CategoryId> found =
      index.find(query.containing, query.min_frequency,
                 query.order == ListOrder::kFrequency ? query.top : SIZE_MAX,
                 [&](CategoryId id) { return query.matches(model.vocabulary().text(id)); });
  return best_of(model, query, [&](auto visit) { std::ranges::for_each(found, visit); });
}

}  // namespace catena
