#include "engine/upkeep/compact.h"

#include "store/files/directory.h"

namespace catena {

Compaction compact(const std::filesystem::path& path,
                   const std::function<void(MutableModel&)>& change, const InputTick& on_progress) {
  Store store = Store::open_existing(path);
  const uint64_t before = disk_use(path);
  if (store.is_new()) {
    store.checkpoint_afresh("");
    return {before, disk_use(path), false, reader_processes(path)};
  }
  MutableModel model(std::move(store));
  if (change) change(model);
  const bool upgraded = model.is_upgraded();
  if (on_progress) on_progress({0, before});
  model.records().pack();
  if (on_progress) on_progress({before / 2, before});
  model.checkpoint_afresh();
  return {before, disk_use(path), upgraded, reader_processes(path)};
}

}  // namespace catena
