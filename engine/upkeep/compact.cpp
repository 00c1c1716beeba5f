#include "engine/upkeep/compact.h"

#include "store/files/directory.h"

namespace catena {

Compaction compact(const std::filesystem::path& path,
                   const std::function<void(MutableModel&)>& change) {
  Store store = Store::open_existing(path);
  const uint64_t before = disk_use(path);
  if (store.is_new()) {
    store.checkpoint_afresh("");
    return {before, disk_use(path), reader_processes(path)};
  }
  MutableModel model(std::move(store));
  if (change) change(model);
  model.records().pack();
  model.checkpoint_afresh();
  return {before, disk_use(path), reader_processes(path)};
}

}  // namespace catena
