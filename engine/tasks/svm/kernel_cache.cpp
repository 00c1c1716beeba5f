#include "engine/tasks/svm/kernel_cache.h"

#include <algorithm>

namespace catena::tasks {

KernelCache::KernelCache(Kernel kernel, const SparseRows& rows, size_t bytes)
    : rows_(rows),
      kernel_(kernel, rows),
      capacity_(std::clamp<size_t>(
          std::min(bytes, kernel_.worthwhile_cache()) / sizeof(float) / kernel_.stride(), 2,
          rows.size() + 2)),
      batch_(std::min(kernel_.batch(), capacity_ / 2)),
      values_(capacity_ * kernel_.stride()),
      places_(rows.size(), slots_.end()) {}

void KernelCache::load(std::span<const uint32_t> rows) {
  std::vector<float*> out;
  for (const uint32_t row : rows) {
    if (slots_.size() < capacity_) {
      out.push_back(values_.data() + slots_.size() * kernel_.stride());
    } else {
      out.push_back(slots_.front().values);
      places_[slots_.front().row] = slots_.end();
      slots_.pop_front();
    }
    places_[row] = slots_.insert(slots_.end(), {row, out.back()});
  }
  kernel_.compute(rows_, rows, out);
}

const float* KernelCache::use(uint32_t row) {
  slots_.splice(slots_.end(), slots_, places_[row]);
  return places_[row]->values;
}

}  // namespace catena::tasks
