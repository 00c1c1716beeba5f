#include "engine/input/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#define ZLIB_CONST
#include <zlib.h>

#include <clocale>
#include <exception>
#include <filesystem>
#include <format>
#include <memory>

#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena {
namespace {

using namespace std::string_view_literals;

struct Packing {
  std::string_view name;
  std::string_view extension;
  std::string_view signature;
  // Only the one filter or format is registered: libarchive's "all" runs outside programs.
  int (*enable)(archive*);
  bool has_members;
};

// zlib reads gzip, because libarchive does not check its CRC.
constexpr Packing kGzip{"gzip", ".gz", "\x1f\x8b\x08", nullptr, false};
constexpr Packing kTar{"tar", ".tar", "ustar", archive_read_support_format_tar, true};
constexpr Packing kZstd{"zstd", ".zst", "\x28\xb5\x2f\xfd", archive_read_support_filter_zstd,
                        false};
constexpr Packing kXz{"xz", ".xz", "\xfd\x37zXZ\0"sv, archive_read_support_filter_xz, false};
constexpr Packing kBzip2{"bzip2", ".bz2", "BZh", archive_read_support_filter_bzip2, false};
constexpr Packing kZip{"zip", ".zip", "PK\x03\x04", archive_read_support_format_zip_streamable,
                       true};

constexpr size_t kTarBlock = 512;
constexpr size_t kTarSignatureOffset = 257;

[[noreturn]] void fail_damaged(const std::string& name, const Packing& packing, uint64_t offset,
                               const char* cause) {
  throw Error("{}: the {} data is cut short or damaged near byte {} ({}); get a whole copy", name,
              packing.name, offset, cause != nullptr ? cause : "unexpected end");
}

// "BZh" could begin a text, so the block size and the first block's mark must follow.
bool is_bzip2(ByteStream& bytes) {
  if (!bytes.starts_with(kBzip2.signature)) return false;
  for (char size = '1'; size <= '9'; ++size) {
    for (const char* mark : {"1AY&SY", "\x17rE8P\x90"}) {
      if (bytes.starts_with(std::format("{}{}{}", kBzip2.signature, size, mark))) return true;
    }
  }
  return false;
}

// Writers of tar send whole blocks, so this does not wait for a pipe.
bool is_tar(ByteStream& bytes) {
  const std::string_view block = bytes.peek().substr(0, kTarBlock);
  return block.size() > kTarSignatureOffset &&
         block.substr(kTarSignatureOffset).starts_with(kTar.signature) &&
         block.find('\0') < kTarSignatureOffset;
}

const Packing* recognise(ByteStream& bytes) {
  for (const Packing* packing : {&kGzip, &kZstd, &kXz, &kZip}) {
    if (bytes.starts_with(packing->signature)) return packing;
  }
  if (bytes.starts_with("\x50\x2a\x4d\x18")) return &kZstd;  // pzstd's first frame
  if (is_bzip2(bytes)) return &kBzip2;
  return is_tar(bytes) ? &kTar : nullptr;
}

std::string extension_of(std::string_view name) {
  std::string extension = std::filesystem::path(name).extension();
  std::ranges::transform(extension, extension.begin(), ascii::lower);
  return extension == ".tgz" ? std::string(kTar.extension) : extension;
}

// Packed bytes that were taken for text would be learned without a word.
void refuse_if_packed(const InputFile& file, const std::string& extension) {
  for (const Packing* packing : {&kGzip, &kZstd, &kXz, &kBzip2, &kZip, &kTar}) {
    if (extension == packing->extension)
      throw Error(
          "{}: does not begin as {} data does; get a whole copy, or rename it if it is text",
          file.name, packing->name);
  }
  for (const auto& [name, signature] : {std::pair{"7z", "7z\xbc\xaf\x27\x1c"},
                                        {"RAR", "Rar!\x1a\x07"},
                                        {"LZ4", "\x04\x22\x4d\x18"}}) {
    if (file.bytes.starts_with(signature))
      throw Error("{}: {} is not supported; unpack it first", file.name, name);
  }
}

class GzipStream : public ByteStream {
 public:
  explicit GzipStream(const InputFile& file) : file_(file) {
    if (inflateInit2(&zlib_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&zlib_); }

 private:
  // A file may hold several gzip members, and zeros after the last.
  std::string_view fill() override {
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
    zlib_.avail_out = buffer_.size();
    while (zlib_.avail_out == buffer_.size()) {
      const std::string_view input = file_.bytes.peek();
      if (between_members_) {
        if (input.empty()) break;
        if (input.front() == '\0') {
          file_.bytes.skip(1);
          continue;
        }
        inflateReset(&zlib_);
      }
      zlib_.next_in = reinterpret_cast<const Bytef*>(input.data());
      zlib_.avail_in = input.size();
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      file_.bytes.skip(input.size() - zlib_.avail_in);
      offset_ += input.size() - zlib_.avail_in;
      between_members_ = status == Z_STREAM_END;
      if (status != Z_OK && !between_members_) fail_damaged(file_.name, kGzip, offset_, zlib_.msg);
    }
    return {buffer_.data(), buffer_.size() - zlib_.avail_out};
  }

  const InputFile& file_;
  z_stream zlib_{};
  std::string buffer_ = std::string(kPieceBytes, '\0');
  uint64_t offset_ = 0;
  bool between_members_ = false;
};

// An archive, or a compressed file as an archive of one member.
class Archive {
 public:
  Archive(const InputFile& file, const Packing& packing) : file_(file), packing_(packing) {
    if (!archive_) throw std::bad_alloc();
    packing.enable(archive_.get());
    if (!packing.has_members) {
      archive_read_support_format_raw(archive_.get());
      archive_read_support_format_empty(archive_.get());
    }
    check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
    // A filter that does not know the data passes it on as it is.
    if (!packing.has_members && archive_filter_count(archive_.get()) < 2) fail("bad header");
  }

  // Null after the last.
  archive_entry* next_member() {
    // libarchive gives no name that the thread's locale cannot spell.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t previous = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    uselocale(previous);
    check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
    ended_ = status == ARCHIVE_EOF;
    if (!ended_) return entry;

    const int64_t end_mark =
        archive_filter_bytes(archive_.get(), 0) - archive_read_header_position(archive_.get());
    if (&packing_ == &kTar && end_mark == 0) fail("no end mark");
    return nullptr;
  }

  std::string_view read() {
    if (ended_) return {};
    const la_ssize_t size = archive_read_data(archive_.get(), buffer_.data(), buffer_.size());
    check(size);
    return {buffer_.data(), static_cast<size_t>(size)};
  }

 private:
  // An exception must not pass through libarchive, so it waits for check().
  static la_ssize_t supply(archive* /*archive*/, void* context, const void** data) {
    auto& self = *static_cast<Archive*>(context);
    try {
      if (self.failure_) return ARCHIVE_FATAL;
      const std::string_view piece = self.file_.bytes.read();
      *data = piece.data();
      self.supplied_ += piece.size();
      return static_cast<la_ssize_t>(piece.size());
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(int64_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status < 0) fail(archive_error_string(archive_.get()));
  }

  [[noreturn]] void fail(const char* cause) const {
    if (archive_read_has_encrypted_entries(archive_.get()) > 0)
      throw Error("{}: is encrypted; unpack it first", file_.name);
    const bool open = archive_filter_count(archive_.get()) > 0;
    fail_damaged(file_.name, packing_, open ? archive_filter_bytes(archive_.get(), -1) : supplied_,
                 cause);
  }

  const InputFile& file_;
  const Packing& packing_;
  std::exception_ptr failure_;
  uint64_t supplied_ = 0;
  bool ended_ = false;
  std::string buffer_ = std::string(kPieceBytes, '\0');
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(),
                                                                  archive_read_free};
};

class MemberStream : public ByteStream {
 public:
  explicit MemberStream(Archive& archive) : archive_(archive) {}

 private:
  std::string_view fill() override { return archive_.read(); }

  Archive& archive_;
};

// `extension` is the file's own until it has been decompressed, and then what lies under it.
void unpack(const InputFile& file, const std::string& extension, int depth,
            const InputVisitor& visit) {
  const Packing* packing = recognise(file.bytes);
  if (packing == nullptr && extension == kTar.extension && file.bytes.peek().size() >= kTarBlock)
    packing = &kTar;  // the oldest tar has no signature
  if (packing == nullptr) {
    refuse_if_packed(file, extension);
    return visit(file);
  }
  if (depth == kMaxPackingDepth)
    throw Error("{}: is packed more than {} deep; unpack it first", file.name, depth);

  const auto unpack_content = [&](ByteStream& content) {
    unpack({file.name, file.found, content}, content_extension(file.name), depth + 1, visit);
  };
  if (packing == &kGzip) {
    GzipStream content(file);
    return unpack_content(content);
  }
  Archive archive(file, *packing);
  if (!packing->has_members) {
    archive.next_member();
    MemberStream content(archive);
    return unpack_content(content);
  }
  while (archive_entry* entry = archive.next_member()) {
    MemberStream content(archive);
    const char* stored = archive_entry_pathname(entry);
    std::string_view path = stored != nullptr ? stored : "?";
    if (path.starts_with("./")) path.remove_prefix(2);
    if (archive_entry_filetype(entry) != AE_IFREG || is_hidden(path)) continue;
    unpack({std::format("{}/{}", file.name, path), true, content}, extension_of(path), depth + 1,
           visit);
  }
  // The checksum of the compression around an archive comes after the archive's end.
  while (!file.bytes.read().empty()) {
  }
}

}  // namespace

void unpack(const InputFile& file, const InputVisitor& visit) {
  unpack(file, extension_of(file.name), 0, visit);
}

std::string content_extension(std::string_view name) {
  std::string extension = extension_of(name);
  for (const Packing* packing : {&kGzip, &kZstd, &kXz, &kBzip2}) {
    if (extension == packing->extension)
      return content_extension(name.substr(0, name.size() - extension.size()));
  }
  return extension;
}

}  // namespace catena
