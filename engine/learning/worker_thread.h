#pragma once

#include <array>
#include <atomic>
#include <exception>
#include <functional>
#include <thread>

namespace catena {

// Runs jobs in order, beside the one thread that submits them. Jobs last microseconds, less than it
// takes to wake a thread, so both sides poll for a while before they sleep.
class WorkerThread {
 public:
  // Unless `threaded`, there is no thread, and each job runs as it is submitted.
  explicit WorkerThread(bool threaded);
  ~WorkerThread();

  void submit(std::function<void()> job);
  // Waits for every job submitted. Once one has thrown, the rest are skipped and this throws.
  void finish();
  void wait() noexcept;

 private:
  void work();

  std::array<std::function<void()>, 64> jobs_;  // a ring; an empty job ends the thread
  std::exception_ptr failure_;
  alignas(64) std::atomic<uint32_t> submitted_ = 0;
  alignas(64) std::atomic<uint32_t> done_ = 0;
  std::thread thread_;
};

}  // namespace catena
