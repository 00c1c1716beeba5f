#include "tools/catexport/text_formats.h"

#include <nlohmann/json.hpp>

#include <format>

#include "engine/model/budget.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

// Escapes as in C, and an apostrophe before whatever a spreadsheet would run as a formula.
std::string cell(std::string_view text) {
  const std::string quoted = in_quotes(text);
  std::string bare = quoted.substr(1, quoted.size() - 2);
  const size_t first = bare.find_first_not_of(' ');
  if (first != bare.npos && std::string_view("=+-@'").find(bare[first]) != std::string_view::npos)
    bare.insert(0, 1, '\'');
  return bare;
}

// Graphviz reads entities in a label, and gives a backslash meanings of its own.
std::string dot_label(std::string_view text) {
  std::string label;
  for (const char c : as_markup(in_quotes(text))) label.append(c == '\\' ? 2 : 1, c);
  return label;
}

uint32_t number(CategoryId id) { return static_cast<uint32_t>(id); }

void for_each_category(const Model& model, const InputTick& on_progress,
                       const std::function<void(CategoryId)>& visit) {
  const uint64_t bytes = counted_bytes(model.records()) - model.records().counts.bytes();
  const uint64_t limit = model.vocabulary().id_limit();
  model.vocabulary().for_each([&](CategoryId id) {
    visit(id);
    if (number(id) % 256 == 0) on_progress({bytes / limit * number(id), bytes / limit * limit});
  });
}

// XML cannot hold every text, so one that had to be escaped comes in hexadecimal too.
std::string graphml_text(std::string_view text) {
  std::string data = std::format(R"(<data key="text">{}</data>)", as_markup(text));
  if (printable(text) != text) data += std::format(R"(<data key="hex">{}</data>)", in_hex(text));
  return data;
}

}  // namespace

void write_json_lines(const Model& model, size_t top, const ByteSink& sink,
                      const InputTick& on_progress) {
  for_each_category(model, on_progress, [&](CategoryId id) {
    NodeReport node;
    node.text = model.vocabulary().text(id);
    node.category = report_category(model, id, top);
    const Json all = json_of(node);
    Json line;
    for (const char* name : {"id", "text", "hex", "length", "frequency", "recent_frequency",
                             "created", "last_seen", "parts", "groups"}) {
      if (all.contains(name)) line[name] = all[name];
    }
    sink(dump(line) + '\n');
  });
}

void write_category_table(const Model& model, const ByteSink& sink, const InputTick& on_progress) {
  sink("id\ttext\tlength\tfrequency\tcreated\tlast_seen\n");
  for_each_category(model, on_progress, [&](CategoryId id) {
    const CategoryReport report = report_category(model, id, 0);
    sink(std::format("{}\t{}\t{}\t{}\t{}\t{}\n", number(id), cell(model.vocabulary().text(id)),
                     report.length, report.frequency, report.created, report.last_seen));
  });
}

void write_edge_table(const Model& model, size_t top, const ByteSink& sink,
                      const InputTick& on_progress) {
  sink("predictor\tposition\ttarget\tweight\trating\n");
  for_each_category(model, on_progress, [&](CategoryId id) {
    const std::string predictor = cell(model.vocabulary().text(id));
    for (const GroupReport& group : report_category(model, id, top).groups) {
      for (const WeightedText& edge : group.edges)
        sink(std::format("{}\t{}\t{}\t{:.5f}\t{:.4f}\n", predictor, group.position, cell(edge.text),
                         edge.weight, group.rating));
    }
  });
}

void write_graphml(const Model& model, const Neighbourhood& graph, const ByteSink& sink) {
  sink(R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="text" for="node" attr.name="text" attr.type="string"/>
<key id="hex" for="node" attr.name="hex" attr.type="string"/>
<key id="frequency" for="node" attr.name="frequency" attr.type="long"/>
<key id="position" for="edge" attr.name="position" attr.type="int"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed">
)");
  for (const CategoryId id : graph.nodes)
    sink(std::format("<node id=\"n{}\">{}<data key=\"frequency\">{}</data></node>\n", number(id),
                     graphml_text(model.vocabulary().text(id)),
                     uint64_t{model.vocabulary()[id].frequency}));
  for (const Neighbourhood::Edge& edge : graph.edges)
    sink(
        std::format("<edge source=\"n{}\" target=\"n{}\"><data key=\"position\">{}</data>"
                    "<data key=\"weight\">{:.5f}</data></edge>\n",
                    number(edge.from), number(edge.to), edge.position, edge.weight));
  sink("</graph>\n</graphml>\n");
}

void write_dot(const Model& model, const Neighbourhood& graph, const ByteSink& sink) {
  sink("digraph catena {\n  rankdir=LR;\n  node [shape=box];\n");
  for (const CategoryId id : graph.nodes)
    sink(
        std::format("  n{} [label=\"{}\"];\n", number(id), dot_label(model.vocabulary().text(id))));
  for (const Neighbourhood::Edge& edge : graph.edges)
    sink(std::format("  n{} -> n{} [label=\"{:+}: {:.3f}\"];\n", number(edge.from), number(edge.to),
                     edge.position, edge.weight));
  sink("}\n");
}

}  // namespace catena
