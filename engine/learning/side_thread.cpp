#include "engine/learning/side_thread.h"

#include <utility>

namespace catena {
namespace {

void await_change(const std::atomic<uint32_t>& counter, uint32_t old) {
  constexpr int kPolls = 2000;  // about a millisecond
  for (int poll = 0; poll < kPolls && counter == old; ++poll) std::this_thread::yield();
  counter.wait(old);
}

}  // namespace

SideThread::SideThread(bool real) {
  if (real) thread_ = std::thread(&SideThread::work, this);
}

SideThread::~SideThread() {
  if (!thread_.joinable()) return;
  post({});
  thread_.join();
}

void SideThread::post(std::function<void()> job) {
  if (!thread_.joinable()) return job();
  await_change(done_, posted_ - jobs_.size());
  jobs_[posted_ % jobs_.size()] = std::move(job);
  ++posted_;
  posted_.notify_one();
}

void SideThread::wait() noexcept {
  for (uint32_t done = 0; (done = done_) != posted_;) await_change(done_, done);
}

void SideThread::finish() {
  wait();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void SideThread::work() {
  for (;; ++done_, done_.notify_one()) {
    await_change(posted_, done_);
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
