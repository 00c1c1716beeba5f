// Usage: count_bytes FILE. Counts a text's bytes in memory, and does nothing else.
#include <fstream>
#include <print>
#include <sstream>

#include "engine/model/model.h"

int main(int argc, char** argv) {
  if (argc != 2) return std::println(stderr, "usage: count_bytes FILE"), 2;
  std::ostringstream file;
  file << std::ifstream(argv[1]).rdbuf();
  catena::MutableModel model(catena::Store::in_memory());
  catena::Counts& counts = model.records().counts;
  counts.count(file.view(), 0);
  std::println("{} n-grams in {} bytes", counts.size(), model.store().bytes());
}
