#include "engine/upkeep/exchange/item_stream.h"

#include <zstd.h>

#include <cstring>

#include "engine/input/files.h"
#include "store/catalogue/message.h"
#include "store/error.h"
#include "store/files/format.h"
#include "store/names.h"

namespace catena {
namespace {

constexpr size_t kLargestItem = size_t{64} << 20;
constexpr size_t kWord = sizeof(capnp::word);

std::string next_item(ByteStream& bytes) {
  std::vector<uint64_t> words;
  for (size_t filled = 0, wanted = 1; filled < wanted * kWord;) {
    words.resize(wanted);
    while (filled < wanted * kWord) {
      const std::string_view piece = bytes.peek().substr(0, wanted * kWord - filled);
      if (piece.empty()) throw CorruptData("it is cut short");
      std::memcpy(reinterpret_cast<char*>(words.data()) + filled, piece.data(), piece.size());
      bytes.skip(piece.size());
      filled += piece.size();
    }
    wanted = capnp::expectedSizeInWordsFromPrefix(
        {reinterpret_cast<const capnp::word*>(words.data()), words.size()});
    if (wanted > kLargestItem / kWord) throw CorruptData("it has an item of impossible size");
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * kWord};
}

}  // namespace

ItemWriter::ItemWriter(ByteSink sink)
    : sink_(std::move(sink)),
      zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      buffer_(ZSTD_CStreamOutSize(), '\0') {
  if (!zstd_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1);
  // Contexts come in no useful order, so higher levels take much longer and gain little.
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, 1);
}

void ItemWriter::write(const std::function<void(schema::ExportItem::Builder)>& fill) {
  capnp::MallocMessageBuilder message;
  fill(message.initRoot<schema::ExportItem>());
  const std::string bytes = to_bytes(message);
  ++items_;
  checksum_ = checksum(bytes, checksum_);
  compress(bytes, false);
}

void ItemWriter::finish() {
  write([&](schema::ExportItem::Builder item) {
    auto trailer = item.initTrailer();
    trailer.setItems(items_);
    trailer.setChecksum(checksum_);
  });
  compress({}, true);
}

void ItemWriter::compress(std::string_view bytes, bool last) {
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  for (bool done = false; !done;) {
    ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
    const size_t left =
        ZSTD_compressStream2(zstd_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left) != 0) throw Error("cannot compress: {}", ZSTD_getErrorName(left));
    sink_({buffer_.data(), out.pos});
    done = last ? left == 0 : in.pos == in.size;
  }
}

void read_items(const std::string& file, const InputTick& on_progress,
                const std::function<void(schema::ExportItem::Reader)>& take) {
  uint64_t items = 0;
  bool whole = false;
  const auto read = [&](const InputFile& input) {
    if (input.found) throw CorruptData("it is a directory or an archive");
    for (uint64_t sum = 0; !whole; ++items) {
      const std::string bytes = next_item(input.bytes);
      Message message(bytes);
      const auto item = message.root<schema::ExportItem>();
      if (items == 0) {
        if (!item.isHeader() || as_view(item.getHeader().getMagic()) != kExportMagic)
          throw CorruptData("it has no header");
        check_format_version(input.name, item.getHeader().getFormat());
      }
      whole = item.isTrailer();
      if (!whole) {
        take(item);
      } else if (item.getTrailer().getItems() != items || item.getTrailer().getChecksum() != sum) {
        throw CorruptData("it fails its checksum");
      }
      sum = checksum(bytes, sum);
    }
    if (!input.bytes.peek().empty()) throw CorruptData("something follows its end");
  };

  try {
    for_each_file({&file, 1}, on_progress, read);
  } catch (const CorruptData&) {
    if (items > 0) throw;
  } catch (const kj::Exception&) {
    if (items > 0) throw CorruptData("an item is malformed");
  }
  if (!whole)
    throw Error("{}: is not a Catena export; {} makes one", name_inputs({&file, 1}),
                command_name("export"));
}

}  // namespace catena
