#include "engine/input/record_input.h"

#include <format>

#include "engine/input/decode.h"
#include "engine/input/formats.h"
#include "engine/input/unpack.h"
#include "engine/text/ascii.h"
#include "store/error.h"

namespace catena {
namespace {

// At least the first line that is not blank.
std::string_view peek_start(ByteStream& text) {
  for (size_t from = 0; from < kStartBytes;) {
    const size_t end = text.find('\n', from, kStartBytes);
    if (end == std::string_view::npos) break;
    if (!ascii::trimmed(text.peek().substr(from, end - from)).empty()) break;
    from = end + 1;
  }
  return text.peek().substr(0, kStartBytes);
}

Format guess_format(std::string_view name, std::string_view start) {
  const std::string extension = content_extension(name);
  const auto among = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, extension) != extensions.end();
  };
  if (among({".csv", ".tsv", ".tab"})) return Format::table;
  if (among({".jsonl", ".ndjson", ".json"})) return Format::json;
  if (among({".xml", ".sgm", ".sgml"})) return Format::markup;
  if (among({".dtd", ".ent"})) return Format::lines;  // shipped beside SGML, and no document

  start = ascii::trimmed(start);
  const std::string_view line = ascii::trimmed(start.substr(0, start.find('\n')));
  if (line.starts_with('<')) return Format::markup;
  if (line.starts_with('{') || line.starts_with("[{") || line == "[") return Format::json;
  return Format::lines;
}

}  // namespace

std::string Place::str() const { return std::format("{}, line {}", file, line); }

void fail_too_large(const Place& place) {
  throw Error(
      "{}: a line or record is larger than the limit of {} MiB; look for a quote or tag "
      "left open there, or split the record",
      place.str(), kMaxRecordBytes >> 20);
}

void fail_too_deep(const Place& place) {
  throw Error("{}: nested deeper than the limit of {}; look for tags or brackets left open",
              place.str(), kMaxNesting);
}

std::optional<std::string_view> next_line(ByteStream& text, Place& place, char line_end) {
  const size_t end = text.find(line_end, 0, kMaxRecordBytes + 1);
  const std::string_view ahead = text.peek();
  if (ahead.empty()) return std::nullopt;
  const std::string_view line = ahead.substr(0, end);
  ++place.line;
  if (line.size() > kMaxRecordBytes) fail_too_large(place);
  text.skip(std::min(ahead.size(), line.size() + 1));
  return line;
}

void read_file_records(const InputFile& file, const InputOptions& options,
                       std::span<const std::string> names, RecordSink& sink) {
  InputOptions decoding = options;
  if (decoding.encoding.empty()) decoding.encoding = declared_encoding(file.bytes);
  TextStream text(file, decoding);
  const std::string_view start = peek_start(text);
  switch (sink.begin_file(file.name, start, guess_format(file.name, start))) {
    case Format::lines:
      for (Place place{file.name}; const auto line = next_line(text, place);)
        sink.line(place, *line);
      break;
    case Format::table:
      read_table(text, file.name, sink);
      break;
    case Format::json:
      read_json(text, file.name, sink);
      break;
    case Format::markup:
      read_markup(text, file.name, names, sink);
      break;
    case Format::skip:
      break;
  }
  sink.end_file();
}

void read_records(std::span<const std::string> inputs, const InputOptions& options,
                  std::span<const std::string> names, RecordSink& sink) {
  check_encoding(options.encoding);
  for_each_file(
      inputs, [&](const InputProgress& progress) { sink.tick(progress); },
      [&](const InputFile& file) { read_file_records(file, options, names, sink); });
}

}  // namespace catena
