#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "engine/model/model.h"
#include "engine/text/utf8.h"
#include "store/files/directory.h"
#include "tests/support/models.h"
#include "tests/support/skip.h"

namespace catena::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

struct Documents : TextSink {
  void begin_document(const Document& /*document*/) override { texts.emplace_back(); }
  void text(std::string_view piece) override { texts.back() += piece; }
  std::vector<std::string> texts;
};

// Runs real ranks, which talk over the loopback interface. Each works in a folder of its own,
// hostRANK, as if on another machine, after running `before` there.
Outcome mpirun(const Scratch& scratch, int ranks, std::string_view arguments,
               std::string_view before = "") {
  scratch.write("rank.sh", std::format(R"(
    rank=$OMPI_COMM_WORLD_RANK
    mkdir -p host$rank && cd host$rank && ulimit -c 0
    {}
    exec cattrain-mpi {})",
                                       before, arguments));
  return scratch.run(std::format(
      "timeout 300 mpirun --allow-run-as-root --oversubscribe -n {} --mca pml ob1 --mca btl "
      "self,tcp --mca btl_tcp_if_include lo --mca odls_base_sigkill_timeout 0 bash rank.sh",
      ranks));
}

bool lacks_mpi() {
  const bool lacks = !fs::exists(CATENA_BIN_DIR "/cattrain-mpi");
  if (lacks) report_skip("built without MPI");
  return lacks;
}

void write_input(const Scratch& scratch) {
  scratch.write("in/big", babble(1, 400'000));
  scratch.write("in/small", babble(2, 30'000));
}

uint64_t episodes_of(const fs::path& model) { return Model(model).records().clock->episodes; }

}  // namespace

TEST_CASE("shards are of about one size, and hold each line once", "[cluster]") {
  const auto [making, field] = GENERATE(table<std::string, std::string>({
      {"seq 400000 > in/a", ""},
      {"seq 400000 | split -l 9000 - in/; touch in/empty", ""},
      {"seq 400000 | split -l 500 - part; tar cf in/a.tar part*", ""},
      {"(echo text; seq 400000) | gzip -1 > in/a.csv.gz", "text"},
  }));
  const uint32_t count = field.empty() ? 5 : 2;
  CAPTURE(making);
  Scratch scratch;
  scratch.must("mkdir in; " + making);
  const std::vector<std::string> inputs = {scratch / "in"};
  std::vector<uint8_t> seen(400'000);
  for (uint32_t index = 0; index < count; ++index) {
    InputOptions options;
    if (!std::string_view(field).empty()) options.fields = {field};
    options.shard = {index, count};
    Documents shard;
    read_text(inputs, options, shard);
    double lines = 0;
    for (std::string& text : shard.texts) {
      char* at = text.data();
      for (uint64_t line = 0; (line = std::strtoul(at, &at, 10)) > 0; ++lines) ++seen.at(line - 1);
    }
    CHECK(lines == Approx(1.0 * seen.size() / count).epsilon(0.25));
  }
  CHECK(std::count(seen.begin(), seen.end(), 1) == 400'000);
}

TEST_CASE("a file with no line ends is sharded between characters", "[cluster]") {
  Scratch scratch;
  std::string line;
  while (line.size() < 500'000) line += "日本語";
  const std::vector<std::string> inputs = {scratch.write("line", line)};
  size_t bytes = 0;
  for (uint32_t index = 0; index < 3; ++index) {
    InputOptions options;
    options.shard = {index, 3};
    Documents shard;
    read_text(inputs, options, shard);
    CHECK(!shard.texts.empty());
    for (const std::string& text : shard.texts) {
      CHECK(is_utf8(text));
      bytes += text.size();
    }
  }
  CHECK(bytes == line.size());
}

TEST_CASE("ranks with no disk in common learn every byte once", "[cluster][mpi]") {
  if (lacks_mpi()) return;
  const int ranks = GENERATE(1, 5);
  Scratch scratch;
  write_input(scratch);
  const nlohmann::json result =
      mpirun(scratch, ranks, "m/ in --json --scratch ../local$rank", "cp -r ../in .").json();
  CHECK(result["episodes"] == episodes_of(scratch / "host0/m"));
  const uint64_t bytes = file_size(scratch / "in/big") + file_size(scratch / "in/small");
  CHECK(Model(scratch / "host0/m").records().counts.totals().bytes == bytes);
  CHECK(scratch.must("ls -d host*/m*; find local* -mindepth 1").out == "host0/m\n");

  scratch.write("held-out", babble(3, 10'000));
  scratch.must("catstore verify host0/m && cattrain alone in");
  const double alone = scratch.must("cateval alone held-out --json").json()["bits_per_byte"];
  CHECK(scratch.must("cateval host0/m held-out --json").json()["bits_per_byte"] ==
        Approx(alone).epsilon(0.03));
  CHECK(scratch.must("cattrain host0/m in --json").json()["skipped_bytes"] == bytes);
}

TEST_CASE("copies of a file count once, whichever ranks they fall to", "[cluster][mpi]") {
  if (lacks_mpi()) return;
  Scratch scratch;
  write_input(scratch);
  const uint64_t bytes = file_size(scratch / "in/big") + file_size(scratch / "in/small");
  scratch.must("cd in; cp big big2; gzip -k small; tar cf all.tar small big");
  mpirun(scratch, 3, "m ../in ../in/small --bytes --preset paper --json").json();
  CHECK(Model(scratch / "host0/m").records().clock->characters == bytes);
}

TEST_CASE("a job that loses ranks and disks ends with the unbroken job's model", "[cluster][mpi]") {
  if (lacks_mpi()) return;
  Scratch scratch;
  write_input(scratch);
  mpirun(scratch, 4, "whole ../in --json").json();
  // A rank dies when a file outgrows its limit, which is a share of the whole model's largest.
  const uint64_t largest = std::stoul(scratch.must("du -bk host0/whole/*.* | sort -rn").out);
  const auto losing = [&](int rank, double share) {
    return std::format("[ $rank != {} ] || ulimit -f {:.0f}", rank, share * largest);
  };

  CHECK(mpirun(scratch, 4, "m ../in --checkpoint-every 0", losing(3, 0.25)).status != 0);
  CHECK(episodes_of(scratch / "host3/m.ranks/rank-3/shard") > 0);
  CHECK_THAT(mpirun(scratch, 3, "m ../in").err, Contains("holds the work of a job with other"));

  const Outcome merging = mpirun(scratch, 4, "m ../in", losing(0, 0.85));
  CHECK(merging.status != 0);
  CHECK_THAT(merging.err, Contains("merging the model of rank 2") && !Contains("vocabulary"));
  CHECK(!is_model(scratch / "host0/m"));

  // Rank 1 is in rank 0's model already. Rank 2 must learn again, and gets rank 3's again.
  const Outcome last = mpirun(scratch, 4, "m ../in", "case $rank in 1|2) rm -r m.ranks; esac");
  CAPTURE(last.err);
  REQUIRE(last.status == 0);
  CHECK_THAT(last.err, !Contains("learning") && !Contains("rank 1"));
  CHECK(learned_digest(scratch, "host0/m") == learned_digest(scratch, "host0/whole"));
  CHECK(scratch.must("ls -d host*/m*").out == "host0/m\n");
}

TEST_CASE("a job refuses what it cannot do, before any work", "[cluster][mpi]") {
  if (lacks_mpi()) return;
  const auto [arguments, before, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"m in", "seq 1$rank > in", "rank 1: its input files or options differ"},
      {"m -", "", "cannot be a pipe"},
      {"m in", "seq 9 > in; cattrain m in -q", "exists"},
      {"m in --field text", "echo '<a>b</a>' > in", "check --field"},
  }));
  Scratch scratch;
  const Outcome outcome = mpirun(scratch, 2, arguments, before);
  CHECK((outcome.status == 1 || outcome.status == 2));
  CHECK_THAT(outcome.err, Contains(reason));
}

}  // namespace catena::test
