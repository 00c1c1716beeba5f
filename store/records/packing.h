#pragma once

#include <span>

#include "store/records/edge_graph.h"
#include "store/records/vocabulary.h"

// These move a pool's blocks together in place, each into the smallest size that holds it, and give
// the rest back.
namespace catena {

// `graphs` must be all those that share one pool.
void pack_edges(std::span<EdgeGraph* const> graphs);
void pack_texts(Vocabulary& vocabulary);

}  // namespace catena
