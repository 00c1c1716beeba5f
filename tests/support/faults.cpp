#include "tests/support/faults.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <format>
#include <fstream>

#include "store/error.h"
#include "tests/support/background.h"
#include "tests/support/simulated_disk.h"

namespace catena::test {
namespace {

namespace fs = std::filesystem;

std::string interposed(std::string_view setting, std::string_view command) {
  return std::format(
      "{} CATENA_DISK=$(realpath disk) CATENA_TRACE=$PWD/trace LD_PRELOAD='{}' "
      "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 {}",
      setting, CATENA_FAULTS, command);
}

Outcome run_interposed(const Scratch& scratch, std::string_view setting, std::string_view command) {
  fs::remove(scratch / "trace");
  return scratch.run(interposed(setting, command));
}

std::vector<std::string> files_in(const fs::path& model) {
  std::vector<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(model)) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(model));
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

uint64_t quick_or_full(uint64_t quick, uint64_t full) {
  return std::getenv("CATENA_SOAK") != nullptr ? full : quick;
}

void copy_tree(const fs::path& from, const fs::path& to) {
  fs::remove_all(to);
  fs::copy(from, to, fs::copy_options::recursive);
}

uint64_t fail_each_call(const Scratch& scratch, std::string_view command,
                        const std::function<void(const Outcome&)>& check) {
  copy_tree(scratch / "disk", scratch / "before");
  uint64_t failures = 0;
  std::mt19937_64 random(command.size());
  for (const std::string_view kind : {"CALL", "ALLOCATION"}) {
    for (uint64_t n = 1;; n += quick_or_full(kind == "CALL" ? 1 + random() % 4 : 1 + n / 2, 1)) {
      const std::string setting = std::format("CATENA_FAIL_{}={}", kind, n);
      const Outcome outcome = run_interposed(scratch, setting, command);
      const bool failed = fs::exists(scratch / "trace");
      if (!failed && outcome.status != 0) throw Error("with no fault: {}", outcome.err);
      if (failed) check({outcome.status, outcome.out, std::format("{}({})", outcome.err, setting)});
      copy_tree(scratch / "before", scratch / "disk");
      if (!failed) break;
      ++failures;
    }
  }
  return failures;
}

uint64_t stop_at_each_call(const Scratch& scratch, std::string_view command,
                           const std::function<void()>& meanwhile,
                           const std::function<void(const Outcome&)>& check) {
  for (uint64_t n = 1;; ++n) {
    fs::remove(scratch / "trace");
    const std::string setting = std::format("CATENA_STOP=1 CATENA_FAIL_CALL={}", n);
    const Background job(scratch, std::format(R"({} >out 2>err &
      until grep -qs ') [TZ]' /proc/$!/stat || ! kill -0 $!; do sleep 0.005; done
      echo $! >process; echo process $!; wait $!; echo status $?)",
                                              interposed(setting, command)));
    const auto number_after = [&](const std::string& word) {
      return std::stoi(job.await(word).substr(word.size()));
    };
    const int process = number_after("process ");
    if (!fs::exists(scratch / "trace")) return n - 1;
    meanwhile();
    kill(process, SIGCONT);
    check({number_after("status "), read_file(scratch / "out"), read_file(scratch / "err")});
  }
}

uint64_t cut_power_everywhere(const Scratch& scratch, std::string_view command,
                              const std::function<void(const PowerCut&)>& check) {
  SimulatedDisk disk(scratch / "disk");
  const Outcome outcome = run_interposed(scratch, "", command);
  if (outcome.status != 0) throw Error("with no fault: {}", outcome.err);

  const std::string trace = read_file(scratch / "trace");
  std::mt19937_64 random(trace.size());
  uint64_t cuts = 0;
  PowerCut cut{};
  for (std::string_view rest = trace; !rest.empty();) {
    if (disk.play(rest) == TraceEvent::kOutput) ++cut.outputs;
    cut.finished = rest.empty();
    for (uint64_t trial = quick_or_full(cut.finished ? 8 : 1, 20); trial > 0; --trial, ++cuts) {
      disk.cut_power(scratch / "disk", random);
      check(cut);
    }
  }
  return cuts;
}

std::string damage(const fs::path& model, const fs::path& other, std::mt19937_64& random,
                   std::string name) {
  const std::vector<std::string> files = files_in(model);
  if (name.empty()) name = files[random() % files.size()];
  std::string bytes = read_file(model / name);
  // Headers, indexes and checksums lie at the ends.
  const size_t near_end = random() % std::min<size_t>(bytes.size(), 1 << random() % 14);
  const size_t at = std::array{near_end, bytes.size() - 1 - near_end, random() % bytes.size(),
                               random() % bytes.size()}[random() % 4];
  const size_t length = std::min<size_t>(1 + random() % 4096, bytes.size() - at);

  switch (random() % 10) {
    case 0:
      fs::remove(model / name);
      return name;
    case 1:
      bytes.resize(at);
      break;
    case 2: {
      const std::vector<std::string> wrong = files_in(other);
      bytes = read_file(other / (fs::exists(other / name) ? name : wrong[random() % wrong.size()]));
      break;
    }
    case 3:
      bytes.replace(at, length, length, '\0');
      break;
    case 4:
      std::ranges::generate_n(&bytes[at], length, std::ref(random));
      break;
    case 5:
      bytes.replace(at, length, bytes.substr(random() % (bytes.size() - length + 1), length));
      break;
    default:
      bytes[at] ^= 1 << random() % 8;
  }
  std::ofstream(model / name, std::ios::binary) << bytes;
  return name;
}

}  // namespace catena::test
