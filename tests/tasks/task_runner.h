#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/scratch.h"
#include "tests/tasks/samples.h"

namespace catena::test {

using nlohmann::json;

// Runs cattask on the model "m".
struct Tasks : Scratch {
  json learn(const std::string& task, std::string_view rows,
             const std::string& options = "") const {
    write("rows", rows);
    return run("cattask learn m " + task + " rows --json " + options).json();
  }
  json eval(const std::string& task, std::string_view rows) const {
    write("test", rows);
    return run("cattask eval m " + task + " test --json").json();
  }
  double score(const std::string& task, std::string_view rows) const {
    return eval(task, rows)["balanced_accuracy"];
  }
  std::string answers(const std::string& task, std::string_view rows,
                      const std::string& options = "--json") const {
    write("test", rows);
    return must("cattask predict m " + task + " test " + options).out;
  }
};

// Two of twelve columns matter.
inline std::string plane(size_t count, uint32_t seed, double first = 1, double second = 1) {
  return as_libsvm(normal_points(count, 12, seed), side_of(first, second));
}

}  // namespace catena::test
