#include "engine/input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <cstring>

#include "engine/input/decompress.h"
#include "engine/input/spool.h"
#include "store/error.h"

namespace catena {

// A zip file that can be read at any offset.
struct Archive::ZipFile {
  explicit ZipFile(const InputFile& file) : descriptor(file.descriptor) {
    if (descriptor >= 0) return;
    copy.emplace(file.name);
    for (std::string_view piece; !(piece = file.bytes.read()).empty();) copy->write(piece);
    copy->rewind();
    descriptor = copy->descriptor();
  }

  int descriptor;
  std::optional<Spool> copy;
  std::string buffer = std::string(kPieceBytes, '\0');
};

Archive::Archive(const InputFile& file, Kind kind, const std::function<void(uint64_t)>& on_read)
    : file_(file), on_read_(on_read), archive_(archive_read_new(), archive_read_free) {
  archive* reader = archive_.get();
  if (reader == nullptr) throw std::bad_alloc();
  if (kind == Kind::tar) {
    archive_read_support_format_tar(reader);
    archive_read_set_options(reader, "tar:read_concatenated_archives");
  } else {
    zip_ = std::make_unique<ZipFile>(file);
    lseek(zip_->descriptor, 0, SEEK_SET);
    archive_read_support_format_zip_seekable(reader);
    archive_read_set_seek_callback(
        reader, [](archive*, void* self, la_int64_t offset, int from) -> la_int64_t {
          const off_t place = lseek(static_cast<Archive*>(self)->zip_->descriptor, offset, from);
          return place < 0 ? ARCHIVE_FATAL : place;
        });
  }
  const auto on_supply = [](archive*, void* context, const void** data) -> la_ssize_t {
    auto& self = *static_cast<Archive*>(context);
    try {
      if (self.failure_) return ARCHIVE_FATAL;
      const std::string_view piece = self.supply();
      *data = piece.data();
      self.supplied_ += piece.size();
      return static_cast<la_ssize_t>(piece.size());
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  const int status = archive_read_open(reader, this, nullptr, on_supply, nullptr);
  if (status < 0 && zip_ && !failure_)
    fail_damaged(file.name, "zip", lseek(zip_->descriptor, 0, SEEK_END), "no central directory");
  check(status);
}

Archive::~Archive() = default;

std::string_view Archive::supply() {
  if (!zip_) return file_.bytes.read();
  const ssize_t size = ::read(zip_->descriptor, zip_->buffer.data(), zip_->buffer.size());
  if (size < 0) throw Error("{}: {}", file_.name, std::strerror(errno));
  on_read_(zip_->copy ? 0 : size);
  return {zip_->buffer.data(), static_cast<size_t>(size)};
}

std::optional<Archive::Member> Archive::next_member() {
  // libarchive gives no name that the thread's locale cannot spell.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  const char* stored =
      status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(entry) : nullptr;
  uselocale(previous);
  check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
  if (status == ARCHIVE_EOF) {
    const int64_t end_blocks =
        archive_filter_bytes(archive_.get(), 0) - archive_read_header_position(archive_.get());
    if (!zip_ && end_blocks == 0) fail("no end mark");
    return std::nullopt;
  }

  std::string_view path = stored != nullptr ? stored : "?";
  if (path.starts_with("./")) path.remove_prefix(2);
  const auto type = archive_entry_hardlink(entry) != nullptr ? 0 : archive_entry_filetype(entry);
  using enum Member::Type;
  return Member{std::string(path),
                type == AE_IFREG ? file : (type == AE_IFDIR ? directory : other)};
}

std::string_view Archive::read() {
  const la_ssize_t size = archive_read_data(archive_.get(), buffer_.get(), kPieceBytes);
  check(size);
  return {buffer_.get(), static_cast<size_t>(size)};
}

void Archive::check(int64_t status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status >= 0) return;
  const char* cause = archive_error_string(archive_.get());
  fail(cause != nullptr ? cause : "unexpected end");
}

void Archive::fail(std::string_view cause) const {
  if (archive_read_has_encrypted_entries(archive_.get()) > 0)
    throw Error("{}: is encrypted; unpack it first", file_.name);
  if (cause.starts_with("Unsupported")) throw Error("{}: {}; unpack it first", file_.name, cause);
  const bool open = archive_filter_count(archive_.get()) > 0;
  fail_damaged(file_.name, zip_ ? "zip" : "tar",
               open ? archive_filter_bytes(archive_.get(), -1) : supplied_, cause);
}

}  // namespace catena
