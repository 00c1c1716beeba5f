#include <expat.h>
#include <libxml/HTMLparser.h>
#include <unicode/utf8.h>

#include <exception>
#include <format>
#include <memory>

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
  MarkupReader(ByteStream& text, std::string_view file, std::span<const std::string> names,
               RecordSink& sink)
      : input_(text), file_(file), records_(names, sink) {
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
    if (code == XML_ERROR_NO_ELEMENTS) {
      if (open.empty()) return false;
      throw Error("{}: the file ends inside {}; get a whole copy", here().str(), open);
    }
    throw Error("{}: {}{}; every tag must be closed and every attribute quoted", here().str(),
                XML_ErrorString(code), open.empty() ? "" : " inside " + open);
  }

  Place here() const { return {file_, lines_before_ + XML_GetCurrentLineNumber(parser_.get())}; }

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

  // One of HTML's, such as &eacute;, is its character. Any other stays as it was written.
  void on_undeclared(const char* name, int is_parameter) {
    if (is_parameter != 0) return;
    const htmlEntityDesc* entity = htmlEntityLookup(reinterpret_cast<const xmlChar*>(name));
    if (entity == nullptr) return records_.text(std::format("&{};", name));
    char character[U8_MAX_LENGTH];
    size_t size = 0;
    U8_APPEND_UNSAFE(character, size, entity->value);
    records_.text({character, size});
  }

  void on_external(const char* address) {
    throw Error(
        "{}: refers to the external entity \"{}\", which is never loaded; put its text in "
        "the file",
        here().str(), address);
  }

  EscapedMarkup input_;
  std::string_view file_;
  MarkupRecords records_;
  uint64_t lines_before_ = 0;
  std::exception_ptr failure_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
};

}  // namespace

void read_markup(ByteStream& text, std::string_view file, std::span<const std::string> names,
                 RecordSink& sink) {
  MarkupReader(text, file, names, sink).read();
}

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
