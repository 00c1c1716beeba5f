#include "tools/cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <format>

namespace catena {

using namespace std::chrono_literals;

Progress::Progress(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) == 1) {}

void Progress::update(const InputProgress& progress, const std::function<std::string()>& detail) {
  const auto now = Clock::now();
  if (quiet_ || now - last_ < (terminal_ ? 100ms : 10s)) return;
  last_ = now;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  const double megabytes = progress.done / 1e6;
  std::string line = std::format("{:.1f} MB  {:.1f} MB/s", megabytes, megabytes / seconds);
  if (progress.total && progress.done > 0) {
    const double share = std::min(1.0, static_cast<double>(progress.done) / *progress.total);
    const auto left = static_cast<int64_t>(seconds * (1 - share) / share);
    line = std::format("{:3.0f}%  {}  {}:{:02} left", 100 * share, line, left / 60, left % 60);
    if (terminal_) line = std::format("[{:<12}] {}", std::string(12 * share, '#'), line);
  }
  if (detail) line += "  " + detail();

  // Wrapping is off while the bar is drawn, so a narrow terminal cuts it instead of scrolling.
  line = terminal_ ? "\r\x1b[?7l" + line + "\x1b[K\x1b[?7h" : line + "\n";
  std::fputs(line.c_str(), stderr);
  drawn_ = terminal_;
}

void Progress::clear() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace catena
