
#include <fstream>
#include <print>
#include <sstream>

#include "tests/support/plain_learner.h"

// The baseline of the benchmarks: `cattrain --preset paper`, done plainly and kept in memory.
int main(int argc, char** argv) {
  if (argc != 4) return std::print(stderr, "usage: plain_train FILE COMPOSE PASSES\n"), 2;
  std::stringstream file;
  file << std::ifstream(argv[1]).rdbuf();
  catena::test::PlainLearner learner(
      catena::new_settings({{"preset", "paper"}, {"compose", argv[2]}}));
  for (int pass = 0; pass < std::stoi(argv[3]); ++pass) learner.learn(file.view(), pass == 0);
  std::print("{} categories\n", learner.categories.size() - 1);
}
