#include "engine/input/text_input.h"

#include <format>
#include <set>

#include "engine/input/decode.h"
#include "engine/input/months.h"
#include "engine/input/text_records.h"
#include "engine/text/ascii.h"
#include "store/error.h"
#include "store/names.h"
#include "store/strings.h"

namespace catena {
namespace {

constexpr size_t kNamesInMessage = 12;

// Which months are read. It remembers enough to say why nothing was.
class Selection {
 public:
  explicit Selection(const InputOptions& options) : months_(options.months, options.skip_months) {}

  bool admits(const std::string& month) {
    if (!month.empty()) seen_.insert(month);
    const bool admitted = months_.admits(month);
    any_admitted_ = any_admitted_ || admitted;
    return admitted;
  }

  bool would_admit(const std::string& month) const { return months_.admits(month); }

  // A file found in a directory or archive may have no month. One that the user named must.
  std::string month_of(const InputFile& file) const {
    std::string month = month_of_path(file.name);
    if (month.empty() && months_.is_active() && !file.found) fail_unknown_month(file.name);
    return month;
  }

  // For a file that takes its month from its name.
  bool admits(const InputFile& file, const std::string& month, Remarks& remarks) {
    if (admits(month)) return true;
    if (month.empty()) remarks.pass_over(file.name, "no month in the name");
    return false;
  }

  void check_matched(const std::string& inputs) const {
    if (any_admitted_ || !months_.is_active()) return;
    if (seen_.empty())
      throw Error(
          "{}: nothing in it has a month; name the files like 1987-06.txt, or give {} and {}",
          inputs, option_name("field"), option_name("date-field"));
    throw Error("{}: nothing is in the months selected; it has {}", inputs,
                seen_.size() > kNamesInMessage
                    ? std::format("months from {} to {}", *seen_.begin(), *seen_.rbegin())
                    : joined(seen_));
  }

 private:
  MonthSelection months_;
  std::set<std::string> seen_;
  bool any_admitted_ = false;
};

void read_plain(const InputFile& file, const InputOptions& options, Selection& selection,
                Remarks& remarks, TextSink& sink) {
  const Document document{file.name, selection.month_of(file), file.origin};
  if (!selection.admits(file, document.month, remarks)) return;
  sink.begin_document(document);
  TextStream text(file, options, TextStream::Use::text, &remarks);
  for (std::string_view piece; !(piece = text.read()).empty();) sink.text(piece);
  sink.end_document();
}

size_t index_of(const RecordQuery& query, std::string_view name) {
  const auto found = std::ranges::find(query.wanted, name, &WantedField::name);
  return found == query.wanted.end() ? Field::kUnwanted : found - query.wanted.begin();
}

RecordQuery query_for(const InputOptions& options, const std::string& id_field) {
  RecordQuery query;
  const auto add = [&](const std::string& name, bool is_text) {
    if (index_of(query, name) == Field::kUnwanted) query.wanted.push_back({name, is_text});
  };
  for (const std::string& field : options.fields) add(field, true);
  for (const std::string& name : {options.date_field, id_field})
    if (!name.empty()) add(name, false);
  return query;
}

// Finds the texts, the month and the id of each record.
class TextRecords : public RecordSink {
 public:
  TextRecords(const InputOptions& options, const std::string& id_field, Selection& selection,
              Remarks& remarks, TextRecordSink& sink)
      : options_(options),
        selection_(selection),
        remarks_(remarks),
        sink_(sink),
        query_(query_for(options, id_field)),
        text_count_(std::ranges::count(query_.wanted, true, &WantedField::is_text)),
        date_(index_of(query_, options.date_field)),
        id_(index_of(query_, id_field)),
        reader_(options, query_, *this, remarks) {}

  void read(const InputFile& file) {
    document_ = {file.name, dated() ? "" : selection_.month_of(file), file.origin};
    if (dated() || selection_.admits(file, document_.month, remarks_)) reader_.read(file);
  }
  void check_found(std::string_view inputs) const { reader_.check_found(inputs); }

 private:
  bool dated() const { return !options_.date_field.empty(); }

  // A collection comes with notes and checksums, which are in no format of records.
  Format begin_file(const InputFile& file, std::string_view start, Format guess) override {
    if (options_.fields.empty()) return format_ = Format::lines;
    const std::string& field = options_.fields.front();
    if (start.empty() && !file.found)
      throw Error("{}: is empty, so it has no \"{}\"", file.name, field);
    if (guess != Format::lines) return format_ = guess;
    start = ascii::trimmed(start);
    const bool has_header = has_column(start.substr(0, start.find('\n')), field);
    if (options_.is_log && !file.found && !has_header && options_.columns.empty())
      return format_ = Format::json;
    const bool is_table = !file.found || has_header;
    return format_ = is_table ? Format::table : Format::skip;
  }

  void header(const Record& columns) override { sink_.header(columns.source); }

  void line(const Record& line) override {
    const std::string_view& text = line.fields.front().value;
    document_.line = line.place.line;
    sink_.record({document_, {&text, text.empty() ? 0U : 1U}, {}, line.source, format_});
  }

  void record(const Record& record) override {
    texts_.clear();
    for (size_t i = 0; i < text_count_; ++i) {
      for (const Field& field : record.fields)
        if (field.wanted == i && !field.value.empty()) texts_.push_back(field.value);
    }
    if (dated()) {
      document_.month = month_of(record);
      if (!(texts_.empty() ? selection_.would_admit(document_.month)
                           : selection_.admits(document_.month)))
        return;
    }
    const auto id = std::ranges::find(record.fields, id_, &Field::wanted);
    const bool has_id = id_ != Field::kUnwanted && id != record.fields.end();
    document_.line = record.place.line;
    sink_.record({document_, texts_, has_id ? id->value : "", record.source, format_});
  }

  // A record with no text needs no date.
  std::string month_of(const Record& record) const try {
    std::string month;
    for (const Field& field : record.fields) {
      if (field.wanted != date_ || ascii::trimmed(field.value).empty()) continue;
      const std::string other = month_of_date(field.value, options_.date_format);
      if (!month.empty() && other != month)
        throw Error("the record has dates in {} and {}; choose a {} that occurs once", month, other,
                    option_name("date-field"));
      month = other;
    }
    if (month.empty() && !texts_.empty())
      throw Error("the record has no date in \"{}\"; check {}, or mend the record",
                  options_.date_field, option_name("date-field"));
    return month;
  } catch (const Error& error) {
    if (texts_.empty()) return {};
    throw BadRecord(record.place, "{}", error.what());
  }

  const InputOptions& options_;
  Selection& selection_;
  Remarks& remarks_;
  TextRecordSink& sink_;
  RecordQuery query_;
  size_t text_count_;  // they come first in the query
  size_t date_;
  size_t id_;
  RecordReader reader_;
  Document document_;
  Format format_ = Format::skip;
  std::vector<std::string_view> texts_;
};

// Makes a document of each text of a record.
class RecordDocuments : public TextRecordSink {
 public:
  explicit RecordDocuments(TextSink& sink) : sink_(sink) {}

  void record(const TextRecord& record) override {
    for (const std::string_view text : record.texts) {
      sink_.begin_document(record.document);
      for (size_t at = 0; at < text.size(); at += kPieceBytes)
        sink_.text(text.substr(at, kPieceBytes));
      sink_.end_document();
    }
  }

 private:
  TextSink& sink_;
};

void check_options(const InputOptions& options) {
  if (options.bytes && !options.encoding.empty())
    throw UsageError("{} cannot apply to input taken as bytes; drop one of the two",
                     option_name("encoding"));
  if (options.fields.empty() && !options.date_field.empty())
    throw UsageError("{} needs {}, to say where each record's text is", option_name("date-field"),
                     option_name("field"));
  if (options.date_field.empty() && !options.date_format.empty())
    throw UsageError("{} needs {}", option_name("date-format"), option_name("date-field"));
  if (options.fields.empty() && !options.columns.empty())
    throw UsageError("{} needs {}, to say which column has the text", option_name("columns"),
                     option_name("field"));
  check_encoding(options.encoding);
  [[maybe_unused]] const Selection parsed(options);
}

}  // namespace

void check_inputs(std::span<const std::string> inputs, const InputOptions& options) {
  check_options(options);
  walk_files(inputs, [](const StoredFile&) {});
}

void read_text(std::span<const std::string> inputs, const InputOptions& options, TextSink& sink) {
  check_options(options);
  Selection selection(options);
  Remarks remarks(options);
  const bool is_shard = options.shard.count > 1;
  PortionFilter portion(sink);
  TextSink& first = is_shard ? portion : sink;
  RecordDocuments documents(first);
  TextRecords records(options, "", selection, remarks, documents);
  const auto read = [&](const InputFile& file) {
    if (options.shard.admits && !options.shard.admits(file.portion.member)) return;
    portion.begin_file(file.portion);
    options.fields.empty() ? read_plain(file, options, selection, remarks, first)
                           : records.read(file);
  };
  for_each_file(
      inputs, [&](const InputProgress& progress) { sink.tick(progress); }, read, options.shard,
      &remarks);
  remarks.finish();
  if (is_shard || options.shard.whole_files) return;  // what it lacks may be in another
  records.check_found(name_inputs(inputs));
  selection.check_matched(name_inputs(inputs));
}

void read_text_records(std::span<const std::string> inputs, const InputOptions& options,
                       const std::string& id_field, TextRecordSink& sink) {
  check_options(options);
  if (options.fields.empty() && !id_field.empty())
    throw UsageError("{} needs {}", option_name("id-field"), option_name("field"));
  Selection selection(options);
  Remarks remarks(options);
  TextRecords records(options, id_field, selection, remarks, sink);
  for_each_file(
      inputs, [&](const InputProgress& progress) { sink.tick(progress); },
      [&](const InputFile& file) { records.read(file); }, {}, &remarks);
  remarks.finish();
  records.check_found(name_inputs(inputs));
  selection.check_matched(name_inputs(inputs));
}

}  // namespace catena
