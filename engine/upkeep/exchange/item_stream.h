#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/input/exports.h"
#include "engine/upkeep/exchange/exchange.h"
#include "schema/capnp_prelude.h"
#include "schema/export.capnp.h"

struct ZSTD_CCtx_s;

namespace catena {

// Frames, checksums and compresses the items of an export.
class ItemWriter {
 public:
  explicit ItemWriter(ByteSink sink);

  void write(const std::function<void(schema::ExportItem::Builder)>& fill);
  // Writes the trailer.
  void finish();

 private:
  void compress(std::string_view bytes, bool last);

  ByteSink sink_;
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> zstd_;
  std::string buffer_;
  uint64_t items_ = 0;
  uint64_t checksum_ = 0;
};

// Passes on each item but the trailer, and throws unless the trailer vouches for them all.
void read_items(const std::string& file, const InputTick& on_progress,
                const std::function<void(schema::ExportItem::Reader)>& take);

}  // namespace catena
