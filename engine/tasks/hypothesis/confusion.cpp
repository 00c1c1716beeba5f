#include "engine/tasks/hypothesis/confusion.h"

#include <numeric>

#include "store/error.h"

namespace catena::tasks {
namespace {

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

void Confusion::add(std::string_view truth, uint32_t predicted) {
  const uint32_t id = classes_.id(truth);
  if (id >= 2 * kMostClasses)
    throw Error("the rows have more than {} labels unknown to the task; check the label's column",
                kMostClasses);
  if (id >= counts_.size()) counts_.resize(id + 1);
  if (predicted >= counts_[id].size()) counts_[id].resize(predicted + 1);
  ++counts_[id][predicted];
}

uint64_t Confusion::count(size_t truth, size_t predicted) const {
  return truth < counts_.size() && predicted < counts_[truth].size() ? counts_[truth][predicted]
                                                                     : 0;
}

uint64_t Confusion::rows_of(size_t truth) const {
  if (truth >= counts_.size()) return 0;
  return std::accumulate(counts_[truth].begin(), counts_[truth].end(), uint64_t{0});
}

uint64_t Confusion::rows() const {
  uint64_t sum = 0;
  for (size_t truth = 0; truth < counts_.size(); ++truth) sum += rows_of(truth);
  return sum;
}

uint64_t Confusion::predictions_of(size_t label) const {
  uint64_t sum = 0;
  for (size_t truth = 0; truth < counts_.size(); ++truth) sum += count(truth, label);
  return sum;
}

double Confusion::precision(size_t label) const {
  return share(count(label, label), predictions_of(label));
}

double Confusion::recall(size_t label) const { return share(count(label, label), rows_of(label)); }

double Confusion::f1(size_t label) const {
  return share(2.0 * count(label, label), rows_of(label) + predictions_of(label));
}

double Confusion::accuracy() const {
  uint64_t right = 0;
  for (size_t label = 0; label < classes_.size(); ++label) right += count(label, label);
  return share(right, rows());
}

double Confusion::balanced_accuracy() const {
  double sum = 0, present = 0;
  for (size_t label = 0; label < classes_.size(); ++label) {
    sum += recall(label);
    present += rows_of(label) > 0 ? 1 : 0;
  }
  return share(sum, present);
}

double Confusion::macro_f1() const {
  double sum = 0, present = 0;
  for (size_t label = 0; label < classes_.size(); ++label) {
    sum += f1(label);
    present += rows_of(label) + predictions_of(label) > 0 ? 1 : 0;
  }
  return share(sum, present);
}

}  // namespace catena::tasks
