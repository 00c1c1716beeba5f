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

// A model's size and score, on one line.
std::string describe(const HistoryPoint& point);

}  // namespace catena
