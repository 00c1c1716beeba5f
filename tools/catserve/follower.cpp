#include "tools/catserve/follower.h"

#include <chrono>

#include "store/error.h"
#include "store/files/directory.h"

namespace catena {
namespace {

// As a new model's directory is until cattrain's first checkpoint.
bool is_being_created(const std::string& path) {
  return is_directory(path) &&
         (std::filesystem::is_empty(path) || is_directory(staging_path(path))) && !is_model(path);
}

}  // namespace

ListQuery among_longest(ListQuery query) {
  query.order = ListOrder::kLength;
  query.min_frequency = 10;
  query.top = 200;
  return query;
}

PreparedModel::PreparedModel(const std::string& path, uint64_t number)
    : number(number),
      model(path),
      index(model.vocabulary()),
      census(take_census(model)),
      longest(list_categories(model, index, among_longest({}))) {
  if (has_phrases(model)) phrases = all_phrases(model);
}

Follower::Follower(std::string path) : path_(std::move(path)) {
  // In `cattrain m & catserve m`, the directory may not be there yet.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  while (!identify(path_) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  catch_up();
  thread_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

std::shared_ptr<const PreparedModel> Follower::latest() const {
  const std::lock_guard lock(mutex_);
  if (!latest_) throw Error("{}", failure_);
  return latest_;
}

void Follower::follow(const std::stop_token& stop) {
  std::chrono::steady_clock::duration worked{};
  while (!stop.stop_requested()) {
    // Resting as long as it worked leaves the processor to a learner that checkpoints often.
    std::this_thread::sleep_for(std::chrono::milliseconds(250) + worked);
    const auto start = std::chrono::steady_clock::now();
    try {
      catch_up();
    } catch (const std::exception& error) {
      seen_.reset();
      publish(nullptr, error.what());
    }
    worked = std::chrono::steady_clock::now() - start;
  }
}

void Follower::catch_up() {
  if (is_being_created(path_)) {
    seen_.reset();
    return publish(nullptr,
                   path_ + ": waiting for cattrain's first checkpoint; see its --checkpoint-every");
  }
  // The state tells apart two models that have had the same path.
  const Snapshot snapshot(path_);
  std::pair now(snapshot.checkpoint_number(), std::string(snapshot.state()));
  if (now == seen_) return;
  publish(std::make_shared<const PreparedModel>(path_, ++prepared_count_), "");
  seen_ = std::move(now);
}

void Follower::publish(std::shared_ptr<const PreparedModel> prepared, std::string failure) {
  const std::lock_guard lock(mutex_);
  latest_.swap(prepared);  // the old one is released after the lock
  failure_ = std::move(failure);
}

}  // namespace catena
