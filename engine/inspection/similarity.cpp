#include "engine/inspection/similarity.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace catena {
namespace {

constexpr uint32_t kNeighbours = 8;
constexpr uint32_t kPerNeighbour = 20;
// Each one compared costs several page faults in a model that has just been opened.
constexpr size_t kCompared = 48;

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
  std::map<CategoryId, double> promise;
  for_each_edge(model, id, kNeighbours, [&](int position, CategoryId neighbour, double weight) {
    const Edges back = edges_at(model, neighbour, -position);
    for (uint32_t i = 0; i < std::min(back.size, kPerNeighbour); ++i)
      promise[back.targets[i]] += weight * std::sqrt(back.weights[i]);
  });
  promise.erase(id);
  std::vector<std::pair<CategoryId, double>> candidates(promise.begin(), promise.end());
  std::ranges::stable_sort(candidates, std::greater{}, &std::pair<CategoryId, double>::second);
  candidates.resize(std::min(candidates.size(), std::max(kCompared, 2 * top)));

  std::vector<WeightedText> similar;
  for (const auto& [other, unused] : candidates) {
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
