#include "engine/inspection/similarity.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace catena {
namespace {

constexpr uint32_t kNeighbours = 8;
constexpr uint32_t kPerNeighbour = 20;

// Square roots of the weights at positions -1 and +1, so that no one edge decides.
using Profile = std::map<std::pair<int, CategoryId>, double>;

Edges edges_at(const Model& model, CategoryId id, int position) {
  const Settings& settings = model.settings();
  if ((position < 0 ? settings.left : settings.right) == 0) return {nullptr, nullptr, 0};
  return model.graph().edges(model.graph().groups(id)[settings.group_at(position)]);
}

// Calls visit(position, target, the root of its weight).
template <class Visit>
void for_each_edge(const Model& model, CategoryId id, uint32_t most, Visit visit) {
  for (const int position : {-1, 1}) {
    const Edges edges = edges_at(model, id, position);
    for (uint32_t i = 0; i < std::min(edges.size, most); ++i)
      visit(position, edges.targets[i], std::sqrt(edges.weights[i]));
  }
}

}  // namespace

std::vector<WeightedText> similar_categories(const Model& model, CategoryId id, size_t top) {
  Profile own;
  double own_norm = 0;
  for_each_edge(model, id, kMaxGroupSize, [&](int position, CategoryId target, double weight) {
    own[{position, target}] = weight;
    own_norm += weight * weight;
  });

  // What else precedes its followers, and follows its predecessors.
  std::set<CategoryId> candidates;
  for_each_edge(model, id, kNeighbours, [&](int position, CategoryId neighbour, double) {
    const Edges back = edges_at(model, neighbour, -position);
    candidates.insert(back.targets, back.targets + std::min(back.size, kPerNeighbour));
  });
  candidates.erase(id);

  std::vector<WeightedText> similar;
  for (const CategoryId other : candidates) {
    double product = 0, norm = 0;
    for_each_edge(model, other, kMaxGroupSize, [&](int position, CategoryId target, double weight) {
      if (const auto shared = own.find({position, target}); shared != own.end())
        product += weight * shared->second;
      norm += weight * weight;
    });
    if (product > 0)
      similar.push_back(
          {std::string(model.vocabulary().text(other)), product / std::sqrt(norm * own_norm)});
  }
  std::ranges::stable_sort(similar, std::greater{}, &WeightedText::weight);
  similar.resize(std::min(similar.size(), top));
  return similar;
}

}  // namespace catena
