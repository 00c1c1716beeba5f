#include "store/records/packing.h"

#include <algorithm>

#include "store/records/live_map.h"

namespace catena {
namespace {

template <class Visit>
void for_each_group(std::span<EdgeGraph* const> graphs, Visit visit) {
  for (EdgeGraph* graph : graphs) {
    for (uint64_t id = 0; id < graph->id_limit(); ++id) {
      EdgeGroup* const groups = graph->groups(CategoryId(id));
      std::for_each_n(groups, graph->groups_per_category(), visit);
    }
  }
}

// Leaves the group at the start of its block, with nothing in its unused slots.
void tighten(EdgeGraph& graph, EdgeGroup& group) {
  const Edges from = graph.edges(group);
  const auto* const classes = kGroupCapacity.begin();
  group.size_class = std::lower_bound(classes, classes + group.size_class, from.size) - classes;
  if (from.size == 0) group.block = 0;
  const MutableEdges to = graph.edit(group);
  std::memmove(to.weights, from.weights, to.size * sizeof *to.weights);
  std::fill(to.targets + to.size, to.targets + group.capacity(), kNoCategory);
  std::fill(to.weights + to.size, to.weights + group.capacity(), 0);
}

}  // namespace

void pack_edges(std::span<EdgeGraph* const> graphs) {
  LiveMap live(graphs[0]->pool());
  for_each_group(graphs, [&](EdgeGroup& group) {
    tighten(*graphs[0], group);
    live.keep(group.block, group.capacity() / EdgeGraph::kEdgesPerUnit);
  });
  live.settle();
  for_each_group(graphs, [&](EdgeGroup& group) { group.block = live.new_place(group.block); });
  live.slide();
}

void pack_texts(Vocabulary& vocabulary) {
  const auto for_each_long = [&](auto visit) {
    vocabulary.for_each([&](CategoryId id) {
      if (vocabulary[id].bytes > sizeof(Category::text)) visit(vocabulary[id]);
    });
  };
  LiveMap live(vocabulary.texts());
  for_each_long(
      [&](Category& category) { live.keep(category.text, Vocabulary::units_of(category.bytes)); });
  live.settle();
  for_each_long([&](Category& category) { category.text = live.new_place(category.text); });
  live.slide();
}

}  // namespace catena
