#pragma once

#include <atomic>
#include <future>
#include <vector>

namespace catena {

// Calls work(index, thread) once for each index below `count`, on up to `threads` threads, of which
// the caller's is number 0.
template <class Work>
void in_parallel(size_t count, size_t threads, Work work) {
  std::atomic<size_t> next = 0;
  const auto run = [&](size_t thread) {
    try {
      for (size_t index = 0; (index = next++) < count;) work(index, thread);
    } catch (...) {
      next = count;  // stops the others too
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (size_t thread = 1; thread < std::min(threads, count); ++thread)
    others.push_back(std::async(std::launch::async, run, thread));
  run(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace catena
