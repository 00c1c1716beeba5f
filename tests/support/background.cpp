#include "tests/support/background.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <format>
#include <thread>

#include "store/error.h"

namespace catena::test {

Background::Background(const Scratch& scratch, std::string_view command) {
  static int count = 0;
  log_ = scratch.write(std::format("../background-{}", ++count), "");
  // With job control, the job is a process group of its own. It also ends if the tests are killed.
  const std::string job =
      std::format("(tail --pid={} -f /dev/null; kill -KILL 0) &\n{}", getpid(), command);
  group_ = std::stoi(
      scratch
          .must(std::format("set -m\n(\nset +m\n{}\n) >>'{}' 2>&1 &\necho $!", job, log_.string()))
          .out);
}

Background::~Background() { kill(-group_, SIGKILL); }

std::string Background::await(const std::string& text) const {
  std::string output;
  size_t begin = 0, end = 0;
  const auto has_line = [&] {
    output = read_file(log_);
    begin = output.find(text);
    end = output.find('\n', begin);
    return end != std::string::npos;
  };
  if (!eventually(has_line)) throw Error("\"{}\" never came; there was only: {}", text, output);
  return output.substr(begin, end - begin);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

}  // namespace catena::test
