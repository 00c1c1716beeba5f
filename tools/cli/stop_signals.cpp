#include "tools/cli/stop_signals.h"

#include <csignal>
#include <initializer_list>

namespace catena {
namespace {

volatile std::sig_atomic_t stop_signal = 0;

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int caught) { stop_signal = caught; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // under nohup
  }
}

bool stop_was_asked() { return stop_signal != 0; }

void die_of_stop_signal() {
  if (stop_signal == 0) return;
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

}  // namespace catena
