#include "engine/input/unpack.h"

#include <charconv>
#include <filesystem>
#include <format>
#include <ranges>
#include <variant>

#include "engine/input/archive.h"
#include "engine/input/decompress.h"
#include "engine/input/remarks.h"
#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena {
namespace {

using namespace std::string_view_literals;

struct Packing {
  std::string_view name;
  std::string_view extension;
  std::variant<std::monostate, Compression, Archive::Kind> reader;  // none if it is not supported
};

constexpr Packing kGzip{"gzip", ".gz", Compression::gzip};
constexpr Packing kZstd{"zstd", ".zst", Compression::zstd};
constexpr Packing kXz{"xz", ".xz", Compression::xz};
constexpr Packing kLzma{"lzma", ".lzma", Compression::xz};
constexpr Packing kLzip{"lzip", ".lz", Compression::xz};
constexpr Packing kBzip2{"bzip2", ".bz2", Compression::bzip2};
constexpr Packing kTar{"tar", ".tar", Archive::Kind::tar};
constexpr Packing kZip{"zip", ".zip", Archive::Kind::zip};
constexpr Packing k7z{"7z", "", {}};
constexpr Packing kRar{"RAR", "", {}};
constexpr Packing kLz4{"LZ4", "", {}};
constexpr Packing kLzop{"lzop", "", {}};
constexpr Packing kCompress{"Unix compress", "", {}};
constexpr Packing kSnappy{"Snappy", "", {}};
constexpr Packing kParquet{"Parquet", "", {}};

constexpr std::pair<std::string_view, const Packing*> kSignatures[] = {
    {"\x1f\x8b\x08", &kGzip}, {"\x28\xb5\x2f\xfd", &kZstd}, {"\xfd\x37zXZ\0"sv, &kXz},
    {"\x5d\0\0"sv, &kLzma},   {"LZIP\x01", &kLzip},         {"PK\x03\x04", &kZip},
    {"PK\x05\x06", &kZip},    {"PK\x07\x08", &kZip},        {"7z\xbc\xaf\x27\x1c", &k7z},
    {"Rar!\x1a\x07", &kRar},  {"\x04\x22\x4d\x18", &kLz4},  {"\x02\x21\x4c\x18", &kLz4},
    {"\x89LZO\0"sv, &kLzop},  {"\x1f\x9d", &kCompress},     {"\xff\x06\0\0sNaPpY"sv, &kSnappy},
    {"PAR1\x15", &kParquet}};

constexpr size_t kTarBlock = 512;

// "BZh" could begin a text, so the block size and the first block's signature must follow.
bool is_bzip2(ByteStream& bytes) {
  if (!bytes.starts_with("BZh")) return false;
  for (char size = '1'; size <= '9'; ++size) {
    for (const char* block : {"1AY&SY", "\x17rE8P\x90"}) {
      if (bytes.starts_with(std::format("BZh{}{}", size, block))) return true;
    }
  }
  return false;
}

bool is_skippable_zstd_frame(ByteStream& bytes) {
  const std::string_view first = bytes.peek().substr(0, 1);
  return !first.empty() && (first[0] & 0xf0) == 0x50 &&
         bytes.starts_with(std::string(first) + "\x2a\x4d\x18");
}

// A header has the signature "ustar" or, in the oldest form, just its checksum. It begins with a
// path and a NUL, so a pipe of text is kept waiting only until its first line ends.
bool is_tar(ByteStream& bytes) {
  constexpr size_t kPathAndMode = 108, kChecksumAt = 148, kChecksumBytes = 8, kSignatureAt = 257;
  const auto may_be_header = [&] {
    const std::string_view start = bytes.peek().substr(0, kPathAndMode);
    return start.contains('\0') || (start.size() < kPathAndMode && !start.contains('\n'));
  };
  while (bytes.peek().size() < kTarBlock && may_be_header() && bytes.extend()) {
  }
  const std::string_view header = bytes.peek().substr(0, kTarBlock);
  if (header.size() < kSignatureAt || !header.substr(0, kSignatureAt).contains('\0')) return false;
  if (header.substr(kSignatureAt).starts_with("ustar")) return true;

  uint32_t sum = kChecksumBytes * ' ', stated = 0;
  for (size_t i = 0; i < header.size(); ++i)
    if (i < kChecksumAt || i >= kChecksumAt + kChecksumBytes)
      sum += static_cast<uint8_t>(header[i]);
  const std::string_view digits = ascii::trimmed(header.substr(kChecksumAt, kChecksumBytes));
  std::from_chars(digits.begin(), digits.end(), stated, 8);
  return stated == sum;
}

// Null for a file that is not packed.
const Packing* recognise(const InputFile& file, std::string_view extension) {
  for (const auto& [signature, packing] : kSignatures) {
    if (file.bytes.starts_with(signature)) return packing;
  }
  if (is_skippable_zstd_frame(file.bytes)) return &kZstd;
  if (is_bzip2(file.bytes)) return &kBzip2;
  if (is_tar(file.bytes)) return &kTar;
  // An empty tar has no signature, and nor has .lzma with unusual settings.
  if (extension == kTar.extension && file.bytes.starts_with(std::string(kTarBlock, '\0')))
    return &kTar;
  if (extension == kLzma.extension && !file.bytes.peek().empty()) return &kLzma;

  // Packed bytes must not be taken for text.
  for (const Packing* packing : {&kGzip, &kZstd, &kXz, &kLzma, &kBzip2, &kZip, &kTar}) {
    if (extension == packing->extension)
      throw Error(
          "{}: does not begin as {} data does; get a whole copy, or rename it if it is text",
          file.name, packing->name);
  }
  return nullptr;
}

std::string extension_of(std::string_view name) {
  std::string extension = std::filesystem::path(name).extension();
  std::ranges::transform(extension, extension.begin(), ascii::lower);
  for (const char* packed_tar : {".tgz", ".txz", ".tbz2", ".tzst"})
    if (extension == packed_tar) return std::string(kTar.extension);
  return extension;
}

class MemberStream : public ByteStream {
 public:
  explicit MemberStream(Archive& archive) : archive_(archive) {}

 private:
  std::string_view fill() override { return archive_.read(); }

  Archive& archive_;
};

// `extension` is the file's own until it has been decompressed, and then what lies under it.
void unpack(const InputFile& file, const std::string& extension, int depth,
            const UnpackHandlers& handlers) {
  const Packing* packing = recognise(file, extension);
  if (packing == nullptr) return handlers.visit(file);
  if (std::holds_alternative<std::monostate>(packing->reader))
    throw Error("{}: {} is not supported; unpack it first", file.name, packing->name);
  if (depth == kMaxPackingDepth)
    throw Error("{}: is packed more than {} deep; unpack it first", file.name, depth);

  if (const auto* compression = std::get_if<Compression>(&packing->reader)) {
    const std::unique_ptr<ByteStream> content = decompress(file, *compression);
    return unpack({file.name, file.found, *content}, content_extension(file.name), depth + 1,
                  handlers);
  }
  Archive archive(file, std::get<Archive::Kind>(packing->reader), handlers.on_read);
  while (const auto member = archive.next_member()) {
    if (member->type == Archive::Member::Type::directory) continue;
    const std::string name = std::format("{}/{}", file.name, member->path);
    const bool hidden = is_hidden(member->path);
    if (!hidden && member->type == Archive::Member::Type::file) {
      MemberStream content(archive);
      unpack({name, true, content}, extension_of(name), depth + 1, handlers);
    } else if (handlers.remarks != nullptr) {
      handlers.remarks->pass_over(name, hidden ? kHidden : kNoRegularFile);
    }
  }
}

}  // namespace

void unpack(const InputFile& file, const UnpackHandlers& handlers) {
  unpack(file, extension_of(file.name), 0, handlers);
}

std::string content_extension(std::string_view name) {
  std::string extension = extension_of(name);
  for (const Packing* packing : {&kGzip, &kZstd, &kXz, &kLzma, &kLzip, &kBzip2}) {
    if (extension == packing->extension)
      return content_extension(name.substr(0, name.size() - extension.size()));
  }
  return extension;
}

bool is_hidden(std::string_view path) {
  for (const auto piece : std::views::split(path, '/')) {
    const std::string_view part(piece);
    if (part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..")) return true;
  }
  return false;
}

}  // namespace catena
