#include "tools/catpredict/verbs.h"
#include "tools/shell/input_options.h"
#include "tools/shell/tool.h"

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("catpredict", "Puts a model to work on text.", "  catpredict segment model text.txt");
  std::string path;
  PredictRequest request;

  CLI::App& segment = tool.verb("segment", "Prints a text's categories, one a line",
                                "  echo 'Sir Thomas' | catpredict segment model --json");
  segment.add_option("MODEL", path, "The model's directory")->required();
  segment.add_option("INPUT", request.inputs, "Standard input if none");
  add_input_options(segment, request.reading);

  return tool.run(argc, argv, [&] {
    const Model model(path);
    request.json = tool.json();
    request.quiet = tool.quiet();
    run_segment(model, request);
  });
}
