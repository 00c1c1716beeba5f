#include "engine/training/corpus.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "engine/input/files.h"
#include "store/error.h"

namespace catena {
namespace {

// The spool is a run of these, each followed by its bytes.
struct Entry {
  enum class Kind : uint32_t { kMonth, kBegin, kText, kEnd } kind;
  uint32_t bytes;
  uint64_t origin;  // of a document that begins: its number, then a bit for piped
};

std::string spool_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void fail_spool() {
  throw Error("{}: cannot keep the piped input there: {}; set TMPDIR, or save it to a file first",
              spool_folder(), std::strerror(errno));
}

std::FILE* open_spool() {
  std::string path = spool_folder() + "/catena-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0 || unlink(path.c_str()) != 0) fail_spool();
  return fdopen(descriptor, "w+");
}

// Writes what passes through it to the spool.
class Recorder : public TextSink {
 public:
  Recorder(std::FILE* spool, TextSink& sink) : spool_(spool), sink_(sink) {}

  void begin_document(const Document& document) override {
    write(Entry::Kind::kMonth, document.month);
    write(Entry::Kind::kBegin, document.file, 2 * document.origin.number + document.origin.piped);
    sink_.begin_document(document);
  }
  void text(std::string_view piece) override {
    write(Entry::Kind::kText, piece);
    sink_.text(piece);
  }
  void end_document() override {
    write(Entry::Kind::kEnd, "");
    sink_.end_document();
  }
  void tick(const InputProgress& progress) override { sink_.tick(progress); }

 private:
  void write(Entry::Kind kind, std::string_view bytes, uint64_t origin = 0) {
    const Entry entry{kind, static_cast<uint32_t>(bytes.size()), origin};
    if (std::fwrite(&entry, sizeof entry, 1, spool_) != 1 ||
        std::fwrite(bytes.data(), 1, bytes.size(), spool_) != bytes.size())
      fail_spool();
  }

  std::FILE* spool_;
  TextSink& sink_;
};

void replay(std::FILE* spool, uint64_t total, TextSink& sink) {
  if (std::fseek(spool, 0, SEEK_SET) != 0)
    throw Error("cannot read the piped text again: {}", std::strerror(errno));
  Document document;
  std::string bytes;
  for (uint64_t done = 0; done < total;) {
    Entry entry{};
    if (std::fread(&entry, sizeof entry, 1, spool) != 1) fail_spool();
    bytes.resize(entry.bytes);
    if (std::fread(bytes.data(), 1, bytes.size(), spool) != bytes.size()) fail_spool();
    switch (entry.kind) {
      case Entry::Kind::kMonth:
        document.month = bytes;
        break;
      case Entry::Kind::kBegin:
        document.file = bytes;
        document.origin = {entry.origin % 2 == 1, entry.origin / 2};
        sink.begin_document(document);
        break;
      case Entry::Kind::kText:
        sink.text(bytes);
        break;
      case Entry::Kind::kEnd:
        sink.end_document();
        break;
    }
    done += sizeof entry + bytes.size();
    sink.tick({done, total});
  }
}

}  // namespace

Corpus::Corpus(std::vector<std::string> inputs, InputOptions options, bool read_again, Feed feed)
    : inputs_(std::move(inputs)),
      options_(std::move(options)),
      feed_(std::move(feed)),
      has_pipe_(inputs_.empty() || std::ranges::any_of(inputs_, is_pipe)) {
  check_inputs(inputs_, options_);
  if (!read_again || !has_pipe_) return;
  spool_.reset(open_spool());
  if (!spool_) fail_spool();
}

void Corpus::read(TextSink& sink) {
  const auto read_into = [&](TextSink& to) {
    feed_ ? feed_(to) : read_text(inputs_, options_, to);
  };
  if (!spool_) return read_into(sink);
  if (spooled_bytes_ > 0) return replay(spool_.get(), spooled_bytes_, sink);
  Recorder recorder(spool_.get(), sink);
  read_into(recorder);
  if (std::fflush(spool_.get()) != 0) fail_spool();
  spooled_bytes_ = ftello(spool_.get());
}

}  // namespace catena
