#include <expat.h>

#include <exception>
#include <format>
#include <memory>

#include "engine/input/field_names.h"
#include "engine/input/formats.h"
#include "engine/input/markup_escape.h"
#include "engine/input/markup_records.h"
#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena {
namespace {

// Small, because what follows a top-level element is given to the parser a second time.
constexpr size_t kFeedBytes = 2048;
constexpr size_t kMaxDeclarationBytes = 256;

// Expat reads one top-level element. SGML files and concatenated XML files have many, so the parser
// starts afresh at each. Expat opens no file itself, and bounds the growth of internal entities.
class MarkupReader {
 public:
  explicit MarkupReader(const RecordFile& file) : input_(file.text), file_(file), records_(file) {
    if (!parser_) throw std::bad_alloc();
  }

  void read() {
    while (!input_.peek().empty() && read_document()) {
    }
  }

 private:
  // True if another follows. `input_` keeps what has been fed and not yet parsed.
  bool read_document() {
    restart();
    size_t pending = 0;
    for (XML_Index parsed = 0;;) {
      // Expat scans an unfinished token from its start each time, so a long one is fed in doubles.
      const size_t wanted = pending + std::max(kFeedBytes, pending);
      const size_t least = pending > kFeedBytes ? wanted : pending + 1;
      while (input_.peek().size() < least && input_.extend()) {
      }
      const std::string_view piece = input_.peek().substr(0, wanted).substr(pending);
      if (pending > kMaxRecordBytes) fail_too_large(here());
      const XML_Status status = XML_Parse(parser_.get(), piece.data(), piece.size(), piece.empty());
      if (failure_) std::rethrow_exception(failure_);

      const XML_Index now = std::max(parsed, XML_GetCurrentByteIndex(parser_.get()));
      input_.skip(now - parsed);
      pending += piece.size() - (now - parsed);
      parsed = now;
      if (status == XML_STATUS_ERROR) return after_error();
      if (piece.empty()) return false;
    }
  }

  bool after_error() {
    const XML_Error code = XML_GetErrorCode(parser_.get());
    const std::string open = records_.describe_open();
    const bool blank_before_declaration = code == XML_ERROR_MISPLACED_XML_PI && open.empty() &&
                                          XML_GetCurrentByteIndex(parser_.get()) > 0;
    if (code == XML_ERROR_JUNK_AFTER_DOC_ELEMENT || blank_before_declaration) {
      lines_before_ = here().line - 1;
      return true;
    }
    if (code == XML_ERROR_NO_ELEMENTS && open.empty()) return false;
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
        code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION) {
      file_.end_inside(BadRecord(here(), "the file ends inside {}; get a whole copy",
                                 open.empty() ? "a tag" : open));
      return false;
    }
    const BadRecord fault(here(), "{}{}; every tag must be closed and every attribute quoted",
                          XML_ErrorString(code), open.empty() ? "" : " inside " + open);
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH || code == XML_ERROR_NO_MEMORY)
      throw Error("{}: {}", here().str(), XML_ErrorString(code));
    // After a fault the records are read as top-level elements, and end tags are left over.
    if (record_starts_.empty() || !open.empty()) {
      file_.remarks.skip(fault);
      std::ranges::move(records_.abandon(), std::back_inserter(record_starts_));
      std::ranges::sort(record_starts_);
      record_starts_.erase(std::ranges::unique(record_starts_).begin(), record_starts_.end());
    }
    return find_next_record(XML_GetCurrentByteIndex(parser_.get()) <= 0);
  }

  // Moves to a start tag at which a record may begin, or to any if none is known yet.
  bool find_next_record(bool must_move) {
    constexpr size_t kMostTagBytes = 256;
    lines_before_ = here().line - 1;
    for (size_t from = must_move ? 1 : 0; !input_.peek().empty(); from = 0) {
      const std::string_view passed = input_.peek().substr(0, input_.peek().find('<', from));
      lines_before_ += std::ranges::count(passed, '\n');
      input_.skip(passed.size());
      if (!input_.starts_with("<")) continue;
      input_.find('>', 0, kMostTagBytes);
      const std::string_view tag = input_.peek().substr(1, kMostTagBytes);
      const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n/>"));
      const auto is_it = [&](const std::string& start) { return same_name(start, name); };
      if (record_starts_.empty() ? !name.empty() : std::ranges::any_of(record_starts_, is_it))
        return true;
      input_.skip(1);
    }
    return false;
  }

  Place here() const {
    return {file_.name, lines_before_ + XML_GetCurrentLineNumber(parser_.get())};
  }

  // An exception must not pass through Expat, so it waits until XML_Parse() returns.
  template <auto handler, class... Args>
  static void call(void* context, Args... args) {
    auto& self = *static_cast<MarkupReader*>(context);
    try {
      if (!self.failure_) (self.*handler)(args...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  void restart() {
    XML_Parser parser = parser_.get();
    XML_ParserReset(parser, "UTF-8");
    XML_SetUserData(parser, this);
    XML_UseForeignDTD(parser, XML_TRUE);  // loads nothing, but lets undeclared entities through
    XML_SetElementHandler(parser, call<&MarkupReader::on_open>, call<&MarkupReader::on_close>);
    XML_SetCharacterDataHandler(parser, call<&MarkupReader::on_text>);
    XML_SetSkippedEntityHandler(parser, call<&MarkupReader::on_undeclared>);
    XML_SetExternalEntityRefHandler(
        parser,
        [](XML_Parser from, const char*, const char*, const char* address, const char*) -> int {
          call<&MarkupReader::on_external>(XML_GetUserData(from), address);
          return XML_STATUS_ERROR;
        });
  }

  void on_open(const char* name, const char** attributes) {
    records_.open(here(), name, attributes);
  }
  void on_close(const char* /*name*/) { records_.close(); }
  void on_text(const char* text, int size) { records_.text({text, static_cast<size_t>(size)}); }

  // Only another entity's text can still name one.
  void on_undeclared(const char* name, int is_parameter) {
    if (is_parameter == 0) records_.text(std::format("&{};", name));
  }

  void on_external(const char* address) {
    throw Error(
        "{}: refers to the external entity \"{}\", which is never loaded; put its text in "
        "the file",
        here().str(), address);
  }

  EscapedMarkup input_;
  const RecordFile& file_;
  MarkupRecords records_;
  uint64_t lines_before_ = 0;
  std::vector<std::string> record_starts_;  // set by the first fault
  std::exception_ptr failure_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
};

}  // namespace

void read_markup(const RecordFile& file) { MarkupReader(file).read(); }

std::string declared_encoding(ByteStream& bytes) {
  if (!bytes.starts_with("<?xml")) return {};
  const size_t end = bytes.find('>', 0, kMaxDeclarationBytes);
  std::string_view name = bytes.peek().substr(0, std::min(end, kMaxDeclarationBytes));
  const size_t key = name.find("encoding");
  if (key == std::string_view::npos) return {};
  name = ascii::trimmed(name.substr(key + std::string_view("encoding").size()), " \t\r\n=\"'");
  name = name.substr(0, name.find_first_of("\"'"));
  // A declaration of UTF-16 that can be read byte by byte is left over from a conversion.
  return ascii::equal_ignoring_case(name.substr(0, 3), "utf") ? "" : std::string(name);
}

}  // namespace catena
