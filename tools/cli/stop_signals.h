#pragma once

namespace catena {

// From now on SIGINT, SIGTERM and SIGHUP only ask for a stop.
void catch_stop_signals();
bool stop_was_asked();
// If one of them was caught, ends the process by that signal. A plain exit would not do: a shell
// stops its script only when a command has died of the signal.
void die_of_stop_signal();

}  // namespace catena
