
#include <format>
#include <nlohmann/json.hpp>
#include <regex>

#include "engine/inspection/listing.h"
#include "store/files/new_file.h"
#include "store/strings.h"
#include "tools/catexport/text_formats.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/stop_signals.h"
#include "tools/cli/tool.h"

namespace catena {
namespace {

const std::vector<std::string> kFormats = {"capnp", "jsonl", "tsv", "graphml", "dot"};

struct Request {
  std::string model;
  std::string out = "-";
  std::string format;
  std::optional<std::string> table;
  std::vector<std::string> nodes;
  std::optional<uint32_t> depth;
  std::optional<size_t> top;

  bool is_graph() const { return format == "graphml" || format == "dot"; }
};

std::string format_for(const std::string& file) {
  const std::string name = CLI::detail::to_lower(file);
  for (const std::string& format : kFormats)
    if (name.ends_with("." + format)) return format;
  // Any other extension may stand for a format, and whoever gives it expects that one. A date or a
  // version, as in model.v2, is no extension.
  const std::string extension = std::filesystem::path(name).extension();
  if (std::regex_match(extension, std::regex(R"(|\.(catena|bin|export|bak|backup|v?\d[-\d_t:]*))")))
    return "capnp";
  throw UsageError(
      "{}: catexport writes no such format; give --format, or end the name in .catena or one of: "
      "{}",
      file, joined(kFormats));
}

void check_and_complete(Request& request) {
  if (request.format.empty()) request.format = format_for(request.out);
  if (!request.is_graph() && (request.depth || !request.nodes.empty()))
    throw UsageError("--node and --depth are for --format graphml or dot");
  if (request.table && request.format != "tsv") throw UsageError("--table is for --format tsv");
  if (request.format != "capnp") return;
  if (request.top) throw UsageError("--top is not for --format capnp, which holds the whole model");
  if (request.out == "-" && output_is_terminal())
    throw UsageError("the export is binary; give -o FILE, or pipe it");
}

std::vector<CategoryId> centres_of(const Model& model, const Request& request) {
  std::vector<CategoryId> centres;
  if (request.nodes.empty())
    for (const ListEntry& entry : list_categories(model, {})) centres.push_back(entry.id);
  for (const std::string& text : request.nodes) {
    centres.push_back(model.vocabulary().find(text));
    if (centres.back() == kNoCategory)
      throw Error("{}: {} is not a category; catinspect shows those near it", request.model,
                  in_quotes(text));
  }
  return centres;
}

void write(const Tool& tool, const Request& request, const ByteSink& sink) {
  Progress progress(tool.quiet() || (request.out == "-" && output_is_terminal()));
  const InputTick update = [&](const InputProgress& done) { progress.update(done); };
  if (request.format == "capnp") return export_model(request.model, sink, update);
  const Model model(request.model);
  const size_t top = request.top.value_or(request.is_graph() ? 5 : SIZE_MAX);
  if (request.format == "jsonl") return write_json_lines(model, top, sink, update);
  if (request.table == "edges") return write_edge_table(model, top, sink, update);
  if (request.format == "tsv") return write_category_table(model, sink, update);
  const Neighbourhood graph =
      neighbourhood_of(model, centres_of(model, request), request.depth.value_or(1), top);
  (request.format == "dot" ? write_dot : write_graphml)(model, graph, sink);
}

void run(const Tool& tool, Request request) {
  check_and_complete(request);
  if (request.out == "-") return write(tool, request, print);
  catch_stop_signals();  // so that the unfinished file is removed
  NewFile file(request.out);
  uint64_t bytes = 0;
  write(tool, request, [&](std::string_view piece) {
    if (stop_was_asked()) throw Error("{}: stopped; nothing was written", request.out);
    file.append(piece);
    bytes += piece.size();
  });
  file.commit();
  if (tool.json())
    return print_json({{"file", request.out}, {"format", request.format}, {"bytes", bytes}});
  print_line(std::format("{}: {} bytes", printable(request.out), with_commas(bytes)));
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catexport", "Writes a model as one portable file, or for other programs to read.",
            "  catexport model -o model.catena\n"
            "  catexport model -o edges.tsv --table edges --top 3\n"
            "  catexport model --format dot --node \"ther \" | dot -Tsvg > ther.svg");
  Request request;
  CLI::App& app = tool.app();
  app.add_option("MODEL", request.model, "The model's directory")->required();
  app.add_option("-o,--output", request.out, "A new file [standard output]")->type_name("FILE");
  app.add_option("--format", request.format,
                 "Only capnp can be imported [the file's extension; capnp for .catena or none]")
      ->check(CLI::IsMember(kFormats));
  app.add_option("--table", request.table, "What a tsv lists [categories]")
      ->check(CLI::IsMember({"categories", "edges"}));
  app.add_option("--node", request.nodes, "A centre of the graph [the ten most frequent]")
      ->allow_extra_args(false);
  app.add_option("--depth", request.depth, "Steps from the centres [1]")->check(CLI::Range(0, 100));
  app.add_option("--top", request.top, "Edges of each group [5 in a graph, else all]")
      ->check(CLI::Range(0U, UINT32_MAX));
  const int status = tool.run(argc, argv, [&] { run(tool, request); });
  die_of_stop_signal();
  return status;
}
