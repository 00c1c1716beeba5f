#include "store/records/checks.h"

#include <algorithm>
#include <vector>

#include "store/records/tiling.h"

namespace catena {
namespace {

void check_trie(const Vocabulary& vocabulary) {
  const CategoryTrie& trie = vocabulary.trie();
  uint64_t nodes = 0, categories = 0;
  for (uint64_t slot = 0; slot < trie.slots(); ++slot) {
    nodes += trie.slot(slot).key != 0 ? 1 : 0;
    categories += trie.slot(slot).category != kNoCategory ? 1 : 0;
  }
  require(std::has_single_bit(trie.slots()) && nodes < trie.slots() && nodes == trie.nodes(),
          "the trie's size is wrong");
  vocabulary.for_each([&](CategoryId id) {
    require(vocabulary.find(vocabulary.text(id)) == id, "the trie does not lead to category {}",
            static_cast<uint32_t>(id));
  });
  require(categories == vocabulary.size(), "the trie leads to a category that does not exist");
}

void check_graph(const EdgeGraph& graph, const Vocabulary& vocabulary,
                 Tiling<EdgeGraph::Pool>& blocks) {
  std::vector<bool> is_target(vocabulary.id_limit()), in_use(vocabulary.id_limit());
  vocabulary.for_each([&](CategoryId id) { in_use[static_cast<size_t>(id)] = true; });
  uint64_t total = 0;
  for (uint64_t id = 0; id < graph.id_limit(); ++id) {
    for (uint32_t index = 0; index < graph.groups_per_category(); ++index) {
      const EdgeGroup& group = graph.groups(CategoryId(id))[index];
      require(group.rating >= kMinRating && group.size <= group.capacity() &&
                  (group.size == 0 || in_use[id]),
              "group {} of category {} has an impossible rating or size", index, id);
      if (group.size_class != 0)
        blocks.claim(group.block, group.capacity() / EdgeGraph::kEdgesPerUnit);

      const Edges edges = graph.edges(group);
      require(std::is_sorted(edges.weights, edges.weights + edges.size, std::greater()),
              "group {} of category {} is not in order of weight", index, id);
      for (const CategoryId target : std::span(edges.targets, edges.size)) {
        const auto to = static_cast<size_t>(target);
        require(to < in_use.size() && in_use[to] && !is_target[to],
                "category {} has an edge to {}, which is missing or repeated", id, to);
        is_target[to] = true;
      }
      for (const CategoryId target : std::span(edges.targets, edges.size))
        is_target[static_cast<size_t>(target)] = false;
      total += edges.size;
    }
  }
  require(total == graph.size(), "the edges are miscounted");
}

}  // namespace

void check_vocabulary(const Vocabulary& vocabulary) {
  require(vocabulary.id_limit() > 0 && vocabulary[kNoCategory].is_free(), "record 0 is in use");
  Tiling texts(vocabulary.texts(), "texts");
  uint64_t used = 0, text_units = 0;
  vocabulary.for_each([&](CategoryId id) {
    const Category& category = vocabulary[id];
    require(category.bytes <= kMaxCategoryBytes && category.split < category.bytes,
            "category {} has an impossible length", static_cast<uint32_t>(id));
    ++used;
    if (category.bytes <= sizeof category.text) return;
    texts.claim(category.text, Vocabulary::units_of(category.bytes));
    text_units += Vocabulary::units_of(category.bytes);
  });
  texts.finish([](uint32_t size_class) { return uint64_t{1} << size_class; });
  require(used == vocabulary.size() && text_units == vocabulary.totals().text_units,
          "the categories are miscounted");
  check_trie(vocabulary);
}

void check_graphs(std::span<const EdgeGraph* const> graphs, const Vocabulary& vocabulary) {
  Tiling blocks(graphs[0]->pool(), "edges");
  for (const EdgeGraph* graph : graphs) {
    require(graph->id_limit() <= vocabulary.id_limit(), "there are edge groups of no category");
    check_graph(*graph, vocabulary, blocks);
  }
  blocks.finish(
      [](uint32_t size_class) { return kGroupCapacity[size_class] / EdgeGraph::kEdgesPerUnit; });
}

}  // namespace catena
