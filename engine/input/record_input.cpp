#include "engine/input/record_input.h"

#include <format>

#include "engine/input/decode.h"
#include "engine/input/formats.h"
#include "engine/input/unpack.h"
#include "engine/text/ascii.h"
#include "store/error.h"
#include "store/names.h"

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

  start = ascii::trimmed(start, std::string_view(" \t\r\n\0", 5));
  const std::string_view line = ascii::trimmed(start.substr(0, start.find('\n')));
  if (line.starts_with('<')) return Format::markup;
  const std::string_view in_array = ascii::trimmed(line, "[ \t");
  if (in_array.starts_with('{') || line == "[") return Format::json;
  return Format::lines;
}

void read_lines(const RecordFile& file) {
  for_each_line(file, [&](const Place& place, std::string_view source) {
    const Field line{
        {}, file.options.bytes ? source.substr(0, source.find('\n')) : line_content(source)};
    try {
      file.sink.line({place, {&line, 1}, source});
      file.remarks.count_good_record();
    } catch (const BadRecord& fault) {
      file.remarks.skip(fault);
    }
  });
}

}  // namespace

void for_each_line(const RecordFile& file,
                   const std::function<void(const Place&, std::string_view)>& visit) {
  for (Place place{file.name, 1};; ++place.line) {
    const size_t end = file.text.find('\n', 0, kMaxRecordBytes + 1);
    const std::string_view ahead = file.text.peek();
    if (ahead.empty()) return;
    if (std::min(end, ahead.size()) > kMaxRecordBytes) fail_too_large(place);
    const std::string_view source =
        end == std::string_view::npos ? ahead : ahead.substr(0, end + 1);
    file.text.skip(source.size());
    visit(place, source);
  }
}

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

std::string_view line_content(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

void RecordFile::deliver(const Record& record) const try {
  sink.record(record);
  remarks.count_good_record();
} catch (const BadRecord& fault) {
  remarks.skip(fault);
}

void RecordFile::end_inside(const BadRecord& fault) const {
  if (!may_grow) return remarks.skip(fault);
  remarks.about(fault.place().str(), "the last record is unfinished, and waits for the next run");
}

void RecordReader::read(const InputFile& file) {
  const std::string declared = options_.encoding.empty() ? declared_encoding(file.bytes) : "";
  TextStream text(file, declared.empty() ? options_ : InputOptions{options_.bytes, declared},
                  TextStream::Use::records, &remarks_);
  const std::string_view start = peek_start(text);
  const bool may_grow = options_.leave_unfinished && file.descriptor >= 0;
  const RecordFile records{text, file.name, options_, query_, sink_, remarks_, found_, may_grow};
  any_file_ = true;
  switch (sink_.begin_file(file, start, guess_format(file.name, start))) {
    case Format::lines:
      read_lines(records);
      found_.assign(found_.size(), true);  // a line has no fields to look for
      break;
    case Format::table:
      read_table(records);
      break;
    case Format::json:
      read_json(records);
      break;
    case Format::markup:
      read_markup(records);
      break;
    case Format::skip:
      return remarks_.pass_over(file.name, "in no format of records");
  }
  sink_.end_file();
}

void RecordReader::check_found(std::string_view inputs) const {
  for (size_t i = 0; any_file_ && i < found_.size(); ++i) {
    if (query_.wanted[i].required && !found_[i])
      throw Error("{}: no element, attribute, key or column is named \"{}\"; check {}", inputs,
                  query_.wanted[i].name,
                  query_.wanted[i].is_text ? option_name("field") : "the name");
  }
}

void read_records(std::span<const std::string> inputs, const InputOptions& options,
                  const RecordQuery& query, RecordSink& sink, Remarks& remarks) {
  check_encoding(options.encoding);
  RecordReader reader(options, query, sink, remarks);
  for_each_file(
      inputs, [&](const InputProgress& progress) { sink.tick(progress); },
      [&](const InputFile& file) { reader.read(file); }, {}, &remarks);
  remarks.finish();
  reader.check_found(name_inputs(inputs));
}

}  // namespace catena
