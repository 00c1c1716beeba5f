#pragma once

#include <string>

#include "engine/model/history.h"
#include "engine/model/settings.h"

namespace CLI {
class App;
}

namespace catena {

struct TrainingPlan;

// The options of every tool that trains: passes, checkpoints, the input and the settings.
void add_training_options(CLI::App& app, TrainingPlan& plan, SettingValues& asked);

// From now on SIGINT, SIGTERM and SIGHUP only ask for a stop.
void catch_stop_signals();
bool stop_was_asked();
// If one was caught. A shell stops its script only if the command died of the signal.
void die_of_stop_signal();

// A model's size and score, on one line.
std::string describe(const HistoryPoint& point);

}  // namespace catena
