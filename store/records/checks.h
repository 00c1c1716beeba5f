#pragma once

#include <span>

#include "store/records/edge_graph.h"
#include "store/records/vocabulary.h"

// Each of these reads a whole structure, and throws CorruptData at the first invariant of
// docs/internals/records.md that it breaks.
namespace catena {

void check_vocabulary(const Vocabulary& vocabulary);
// `graphs` must be all those that share one pool.
void check_graphs(std::span<const EdgeGraph* const> graphs, const Vocabulary& vocabulary);

}  // namespace catena
