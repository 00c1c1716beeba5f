#include "store/records/packing.h"

#include <algorithm>
#include <array>

namespace catena {
namespace {

constexpr uint64_t kNoOwner = (uint64_t{1} << 33) - 1;

uint64_t units_of(const EdgeGroup& group) { return group.capacity() / EdgeGraph::kEdgesPerUnit; }

// The groups of both graphs, which share one pool, under one numbering.
class Owners {
 public:
  explicit Owners(Records& records) : graph_(records.graph), followers_(records.followers) {}

  uint64_t size() const { return in_graph() + followers_.id_limit(); }
  EdgeGroup& operator[](uint64_t index) {
    if (index >= in_graph()) return *followers_.groups(CategoryId(index - in_graph()));
    const uint32_t width = graph_.groups_per_category();
    return graph_.groups(CategoryId(index / width))[index % width];
  }

 private:
  uint64_t in_graph() const { return graph_.id_limit() * graph_.groups_per_category(); }

  EdgeGraph& graph_;
  EdgeGraph& followers_;
};

// To need no table of owners, each block first trades its first word for its group's record, with
// the group's number in place of its own. The pool can then be walked from the start.
void label_blocks(EdgeGraph::Pool& pool, Owners& owners) {
  for (uint32_t size_class = 0; size_class < pool.free_lists().size(); ++size_class) {
    for (uint64_t block = pool.free_lists()[size_class]; block != 0;) {
      const uint64_t next = pool.next_free(block);
      const EdgeGroup label{kNoOwner, size_class, 0, 0};
      std::memcpy(pool.at(block, 1), &label, sizeof label);
      block = next;
    }
  }
  for (uint64_t index = 0; index < owners.size(); ++index) {
    EdgeGroup& group = owners[index];
    if (group.size_class == 0) continue;
    std::byte* const first_word = pool.at(group.block, 1);
    EdgeGroup label = group;
    label.block = index;
    std::memcpy(&group, first_word, sizeof group);
    std::memcpy(first_word, &label, sizeof label);
  }
}

void pack_edges(Records& records) {
  EdgeGraph& graph = records.graph;
  EdgeGraph::Pool& pool = graph.pool();
  Owners owners(records);
  if (owners.size() >= kNoOwner) throw Error("the model has too many edge groups to be packed");
  label_blocks(pool, owners);

  uint64_t end = 1;
  for (uint64_t block = 1; block < pool.units();) {
    EdgeGroup old;
    std::memcpy(&old, pool.at(block, 1), sizeof old);
    const uint64_t owner = old.block;
    old.block = block;
    block += units_of(old);
    if (owner == kNoOwner) continue;

    EdgeGroup& group = owners[owner];
    std::memcpy(pool.at(old.block, 1), &group, sizeof group);
    group = old;
    group.size_class = std::ranges::lower_bound(kGroupCapacity.begin(),
                                                kGroupCapacity.begin() + old.size_class, old.size) -
                       kGroupCapacity.begin();
    group.block = group.size == 0 ? 0 : end;
    end += units_of(group);

    const Edges from = graph.edges(old);
    const MutableEdges to = graph.edit(group);
    std::memmove(to.targets, from.targets, to.size * sizeof *to.targets);
    std::memmove(to.weights, from.weights, to.size * sizeof *to.weights);
    std::fill(to.targets + to.size, to.targets + group.capacity(), kNoCategory);
    std::fill(to.weights + to.size, to.weights + group.capacity(), 0);
  }
  pool.truncate(end);
}

}  // namespace

void pack(Records& records) {
  pack_edges(records);
  records.vocabulary.pack_texts();
}

}  // namespace catena
