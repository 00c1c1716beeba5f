// Each format is read with its own library. The filters of libarchive 3.6 skip gzip's checksum, end
// quietly at a damaged bzip2 stream, and refuse the windows of `zstd --long`.
#include "engine/input/decompress.h"

#include <bzlib.h>
#include <lzma.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <span>
#include <utility>

#include "store/error.h"

namespace catena {
namespace {

// What one call of a codec did.
struct Step {
  size_t input_left;
  size_t output_left;
  bool ended;                   // a stream, with its checksum verified
  const char* fault = nullptr;  // in the data
};

// A codec is made for one stream. Each throws std::bad_alloc when it lacks memory.
struct Gzip {
  static constexpr std::string_view kName = "gzip";
  Gzip() {
    if (inflateInit2(&state, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() { inflateEnd(&state); }

  Step step(std::string_view input, std::span<char> output) {
    state.next_in = reinterpret_cast<const Bytef*>(input.data());
    state.avail_in = input.size();
    state.next_out = reinterpret_cast<Bytef*>(output.data());
    state.avail_out = output.size();
    const int status = inflate(&state, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    return {state.avail_in, state.avail_out, status == Z_STREAM_END, state.msg};
  }

  z_stream state{};
};

struct Bzip2 {
  static constexpr std::string_view kName = "bzip2";
  Bzip2() {
    if (BZ2_bzDecompressInit(&state, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() { BZ2_bzDecompressEnd(&state); }

  Step step(std::string_view input, std::span<char> output) {
    state.next_in = const_cast<char*>(input.data());
    state.avail_in = input.size();
    state.next_out = output.data();
    state.avail_out = output.size();
    const int status = BZ2_bzDecompress(&state);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    return {state.avail_in, state.avail_out, status == BZ_STREAM_END,
            status < 0 ? "corrupt data" : nullptr};
  }

  bz_stream state{};
};

struct Xz {
  static constexpr std::string_view kName = "xz";
  Xz() {
    if (lzma_auto_decoder(&state, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~Xz() { lzma_end(&state); }

  Step step(std::string_view input, std::span<char> output) {
    state.next_in = reinterpret_cast<const uint8_t*>(input.data());
    state.avail_in = input.size();
    state.next_out = reinterpret_cast<uint8_t*>(output.data());
    state.avail_out = output.size();
    const lzma_ret status = lzma_code(&state, LZMA_RUN);
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    const bool sound = status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR;
    return {state.avail_in, state.avail_out, status == LZMA_STREAM_END,
            sound ? nullptr : "corrupt data"};
  }

  lzma_stream state = LZMA_STREAM_INIT;
};

struct Zstd {
  static constexpr std::string_view kName = "zstd";
  Zstd() {
    if (state == nullptr) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(state, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~Zstd() { ZSTD_freeDCtx(state); }

  Step step(std::string_view input, std::span<char> output) const {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const size_t status = ZSTD_decompressStream(state, &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return {in.size - in.pos, out.size - out.pos, status == 0,
            ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

  ZSTD_DCtx* state = ZSTD_createDCtx();
};

template <class Codec>
class Decompressor : public ByteStream {
 public:
  explicit Decompressor(const InputFile& file) : file_(file) {}

 private:
  std::string_view fill() override {
    for (;;) {
      // A codec that filled the buffer may have more, which must not wait for a slow pipe.
      const bool draining = std::exchange(was_full_, false);
      const std::string_view input = draining ? "" : file_.bytes.peek().substr(0, kPieceBytes);
      if (!codec_) {
        if (input.empty()) return {};
        const size_t padding = std::min(input.find_first_not_of('\0'), input.size());
        take(padding);
        if (padding < input.size()) codec_.emplace();
        continue;
      }
      const Step step = run(input);
      take(input.size() - step.input_left);
      if (step.fault != nullptr) fail_damaged(file_.name, Codec::kName, offset_, step.fault);
      if (step.ended) codec_.reset();
      was_full_ = step.output_left == 0 && !step.ended;
      if (step.output_left < kPieceBytes) return {buffer_.get(), kPieceBytes - step.output_left};
      if (input.empty() && !draining && !step.ended)
        fail_damaged(file_.name, Codec::kName, offset_, "unexpected end");
    }
  }

  Step run(std::string_view input) try {
    return codec_->step(input, {buffer_.get(), kPieceBytes});
  } catch (const std::bad_alloc&) {
    throw Error(
        "{}: the window of this {} data does not fit in memory; compress it with a smaller one",
        file_.name, Codec::kName);
  }

  void take(size_t size) {
    file_.bytes.skip(size);
    offset_ += size;
  }

  const InputFile& file_;
  std::optional<Codec> codec_;  // empty between streams
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kPieceBytes);
  uint64_t offset_ = 0;
  bool was_full_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> decompress(const InputFile& file, Compression compression) {
  switch (compression) {
    case Compression::gzip:
      return std::make_unique<Decompressor<Gzip>>(file);
    case Compression::zstd:
      return std::make_unique<Decompressor<Zstd>>(file);
    case Compression::xz:
      return std::make_unique<Decompressor<Xz>>(file);
    case Compression::bzip2:
      return std::make_unique<Decompressor<Bzip2>>(file);
  }
  std::unreachable();
}

void fail_damaged(std::string_view file, std::string_view format, uint64_t offset,
                  std::string_view cause) {
  throw Error("{}: the {} data is cut short or damaged near byte {} ({}); get a whole copy", file,
              format, offset, cause);
}

}  // namespace catena
