// store_driver MODEL SEED LAST: takes the model through a Workload's checkpoints up to LAST, from
// wherever it stands. Writes a byte to standard output after each.
#include <unistd.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "store/catalogue/catalogue.h"
#include "tests/support/store_workload.h"

int main(int /*argc*/, char** argv) try {
  catena::test::Workload workload(std::stoull(argv[2]));
  catena::Store store = catena::Store::open(argv[1]);
  for (uint64_t done = 0; done < store.checkpoint_number(); ++done) workload.step(nullptr);
  const auto run_to = [&](uint64_t checkpoint) {
    while (store.checkpoint_number() < std::min<uint64_t>(checkpoint, std::stoull(argv[3]))) {
      workload.step(&store);
      if (store.checkpoint_number() % 5 == 4) {
        store.checkpoint_afresh(workload.state());
      } else {
        store.checkpoint(workload.state());
      }
      if (write(STDOUT_FILENO, ".", 1) != 1) throw std::runtime_error("cannot report");
    }
  };
  run_to(1);
  // A late reader makes the writer go on in a copy of the catalogue.
  catena::Catalogue(argv[1]).read([&](const catena::Transaction&) { run_to(4); });
  run_to(UINT64_MAX);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
