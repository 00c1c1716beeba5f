#pragma once

#include "engine/inspection/neighbourhood.h"
#include "engine/upkeep/exchange/exchange.h"

// The exports that are for other programs to read. Each keeps a category's text as text.
namespace catena {

// `top` limits the edges of each group.
void write_json_lines(const Model& model, size_t top, const ByteSink& sink,
                      const InputTick& on_progress);
void write_category_table(const Model& model, const ByteSink& sink, const InputTick& on_progress);
void write_edge_table(const Model& model, size_t top, const ByteSink& sink,
                      const InputTick& on_progress);

void write_graphml(const Model& model, const Neighbourhood& graph, const ByteSink& sink);
void write_dot(const Model& model, const Neighbourhood& graph, const ByteSink& sink);

}  // namespace catena
