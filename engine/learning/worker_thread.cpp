#include "engine/learning/worker_thread.h"

#include <utility>

namespace catena {
namespace {

void await_change(const std::atomic<uint32_t>& counter, uint32_t old) {
  constexpr int kPolls = 2000;  // about a millisecond
  for (int poll = 0; poll < kPolls && counter == old; ++poll) std::this_thread::yield();
  counter.wait(old);
}

}  // namespace

WorkerThread::WorkerThread(bool threaded) {
  if (threaded) thread_ = std::thread(&WorkerThread::work, this);
}

WorkerThread::~WorkerThread() {
  if (!thread_.joinable()) return;
  submit({});
  thread_.join();
}

void WorkerThread::submit(std::function<void()> job) {
  if (!thread_.joinable()) return job();
  await_change(done_, submitted_ - jobs_.size());
  jobs_[submitted_ % jobs_.size()] = std::move(job);
  ++submitted_;
  submitted_.notify_one();
}

void WorkerThread::wait() noexcept {
  for (uint32_t done = 0; (done = done_) != submitted_;) await_change(done_, done);
}

void WorkerThread::finish() {
  wait();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void WorkerThread::work() {
  for (;; ++done_, done_.notify_one()) {
    await_change(submitted_, done_);
    const std::function<void()>& job = jobs_[done_ % jobs_.size()];
    if (!job) return;
    try {
      if (!failure_) job();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
}

}  // namespace catena
