#include "engine/inspection/neighbourhood.h"

#include <set>

namespace catena {

Neighbourhood neighbourhood_of(const Model& model, std::span<const CategoryId> centres,
                               uint32_t depth, size_t top) {
  Neighbourhood around;
  std::set<CategoryId> seen;
  const auto reach = [&](CategoryId id) {
    if (seen.insert(id).second) around.nodes.push_back(id);
  };
  std::ranges::for_each(centres, reach);

  for (size_t next = 0; depth > 0 && next < around.nodes.size(); --depth) {
    for (const size_t end = around.nodes.size(); next < end; ++next) {
      const CategoryId from = around.nodes[next];
      for (uint32_t group = 0; group < model.settings().positions(); ++group) {
        const Edges edges = model.graph().edges(model.graph().groups(from)[group]);
        for (size_t i = 0; i < std::min<size_t>(edges.size, top); ++i) {
          reach(edges.targets[i]);
          around.edges.push_back({from, edges.targets[i], model.settings().position_of(group),
                                  1.0 * edges.weights[i] / kWeightOne});
        }
      }
    }
  }
  return around;
}

}  // namespace catena
