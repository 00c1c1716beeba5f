#include <catch2/catch.hpp>
#include <format>
#include <nlohmann/json.hpp>

#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;

struct TwoModels : Scratch {
  TwoModels() {
    must(
        "for i in $(seq 50); do echo the cat sat on the mat and the dog ran to the door $i; done "
        ">a;"
        "seq 500 >b; cattrain prose a; cattrain digits b");
  }
};

TEST_CASE_METHOD(TwoModels, "score gives a row a record, with its id and true line", "[filter]") {
  write("d.jsonl",
        "{\"id\":\"a\",\"text\":\"the cat\\nthe "
        "dog\"}\n\n{\"id\":7,\"text\":\"\"}\n{\"text\":\"zxq vvk\"}\n{");
  const std::string command = "catpredict score prose d.jsonl --field text --json ";
  const auto rows = run(command + "--per record --id-field id --skip-bad").json_lines();
  REQUIRE(rows.size() == 3);
  CHECK(rows[0]["id"] == "a");
  CHECK(rows[1]["id"] == "7");
  CHECK(rows[2]["id"].is_null());
  CHECK(rows[2]["record"] == 3);
  CHECK(rows[2]["line"] == 4);
  CHECK(rows[0]["bits_per_byte"] < rows[2]["bits_per_byte"]);

  const Outcome failed = run(command + "--per record");
  CHECK(failed.status == 1);
  CHECK(std::ranges::count(failed.out, '\n') == 3);

  // By line, as for a log, one that is not JSON is scored as it is.
  const auto lines = must(command).json_lines();
  REQUIRE(lines.size() == 5);
  CHECK(lines[3]["line"] == 4);
  CHECK(lines[3]["bits_per_byte"] == Approx(rows[2]["bits_per_byte"].get<double>()));
  CHECK(lines.back()["text"] == "{");
}

TEST_CASE_METHOD(TwoModels, "filter passes on the records that it keeps, byte for byte",
                 "[filter]") {
  const std::string spam =
      "the cat sat on the cat sat on the cat sat on the cat sat on the cat sat on";
  const auto [name, header, form] = GENERATE(table<std::string, std::string, std::string>({
      {"a.txt", "", "{}\r\n"},
      {"a.csv", "n, text\r\n", "1,  \"{}\"\r\n"},
      {"a.jsonl", "", "{{\"n\": 1.0e1,  \"text\":\"{}\" }} \r\n"},
  }));
  const auto record = [&](const std::string& text) {
    return std::vformat(form, std::make_format_args(text));
  };
  const std::string good = record("the dog ran to the door"), fair = record("the cat ran to a mat"),
                    odd = record("zxq vvk");
  write(name, header + fair + record("") + odd + record(spam) + good);
  const auto kept = [&](const std::string& options) {
    return must(std::format("catpredict filter prose {} {} {}", name,
                            name == "a.txt" ? "" : "--field text", options))
        .out;
  };
  CHECK(kept("--max-bits 5") == header + fair + good);
  CHECK(kept("--min-bits 5") == header + odd);
  CHECK(kept("--keep 20%") == header + good);
  CHECK(kept("--keep 0.6") == header + fair + odd + good);
  CHECK(kept("--keep 100%") == read_file(*this / name));
  CHECK(kept(name + " --max-bits 5") == header + fair + good + fair + good);
  CHECK(run("catpredict filter prose " + name).status == 2);
}

TEST_CASE_METHOD(TwoModels, "which names the model that fits each line", "[filter]") {
  const auto rows =
      run("printf '314\\n\\nthe dog\\n' | catpredict which --model prose --model digits --json")
          .json_lines();
  REQUIRE(rows.size() == 3);
  CHECK(rows[0]["model"] == "digits");
  CHECK(rows[1]["model"].is_null());
  CHECK(rows[2]["model"] == "prose");
  CHECK(rows[2]["bits_per_byte"] == Approx(run("echo the dog | catpredict score prose --json")
                                               .json()["bits_per_byte"]
                                               .get<double>()));
  CHECK_THAT(run("catpredict which --model prose --model gone a").err, Contains("gone"));
}

}  // namespace
}  // namespace catena::test
