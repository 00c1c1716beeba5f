#pragma once

namespace catena {

// From now on SIGINT, SIGTERM and SIGHUP only ask for a stop.
void catch_stop_signals();
bool stop_was_asked();
// If one was caught. A shell stops its script only if the command died of the signal.
void die_of_stop_signal();

}  // namespace catena
