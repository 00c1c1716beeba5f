#include "engine/input/text_input.h"

#include <format>
#include <set>

#include "engine/input/decode.h"
#include "engine/input/formats.h"
#include "engine/input/months.h"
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

  // A file found in a directory or archive may have no month. One that the user named must.
  std::string month_of(const InputFile& file) const {
    std::string month = month_of_path(file.name);
    if (month.empty() && months_.is_active() && !file.found) fail_unknown_month(file.name);
    return month;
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
                TextSink& sink) {
  const Document document{file.name, selection.month_of(file), file.origin};
  if (!selection.admits(document.month)) return;
  sink.begin_document(document);
  TextStream text(file, options);
  for (std::string_view piece; !(piece = text.read()).empty();) sink.text(piece);
  sink.end_document();
}

std::string listed(std::span<const Field> fields) {
  std::vector<std::string_view> names;
  for (const Field& field : fields) {
    if (names.size() == kNamesInMessage) return std::format("{}, ...", joined(names));
    if (names.empty() || names.back() != field.name) names.push_back(field.name.substr(0, 60));
  }
  return joined(names);
}

// Makes a document of each value of the field.
class FieldReader : public RecordSink {
 public:
  FieldReader(const InputOptions& options, Selection& selection, TextSink& sink)
      : options_(options), selection_(selection), sink_(sink) {}

  void read(const InputFile& file) {
    document_ = {file.name, dated() ? "" : selection_.month_of(file), file.origin};
    if (!dated() && !selection_.admits(document_.month)) return;
    names_ = {options_.fields.front()};
    if (dated()) names_.push_back(options_.date_field);
    found_ = file.found;
    has_field_ = false;
    first_keys_.clear();
    read_file_records(file, options_, names_, *this);
  }

  void check_found(const std::string& inputs) const {
    if (any_file_ && !any_has_field_)
      throw Error("{}: no element, attribute, key or column is named \"{}\"; check {}", inputs,
                  options_.fields.front(), option_name("field"));
  }

 private:
  bool dated() const { return !options_.date_field.empty(); }

  // A collection comes with notes and checksums, which are in no record format.
  Format begin_file(std::string_view file, std::string_view start, Format guess) override {
    any_file_ = true;
    if (start.empty() && !found_)
      throw Error("{}: is empty, so it has no \"{}\"", file, options_.fields.front());
    if (guess != Format::lines) return format_ = guess;
    return format_ = !found_ || names_column(start) ? Format::table : Format::skip;
  }

  bool names_column(std::string_view start) const {
    start = ascii::trimmed(start);
    std::string_view line = start.substr(0, start.find('\n'));
    for (size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
      end = line.find_first_of(",;|\t");
      if (ascii::equal_ignoring_case(ascii::trimmed(line.substr(0, end), " \""), options_.fields.front()))
        return true;
    }
    return false;
  }

  void header(const Place& place, std::span<const Field> columns) override {
    for (std::string& name : names_) {
      const auto alike = std::ranges::find_if(columns, [&](const Field& column) {
        return ascii::equal_ignoring_case(column.name, name);
      });
      if (alike != columns.end() && std::ranges::count(columns, name, &Field::name) == 0)
        name = alike->name;
      const auto count = std::ranges::count(columns, name, &Field::name);
      if (count == 0)
        throw Error("{}: no column is named \"{}\"; read as a table's header, this line has: {}",
                    place.str(), name, listed(columns));
      if (count > 1)
        throw Error("{}: {} columns are named \"{}\"; rename all but one", place.str(), count,
                    name);
    }
    has_field_ = true;
  }

  void record(const Place& place, std::span<const Field> fields) override {
    if (!has_field_ && first_keys_.empty()) first_keys_ = listed(fields);
    bool month_known = !dated();
    for (const auto& [name, value] : fields) {
      if (name != names_.front()) continue;
      has_field_ = true;
      if (value.empty()) continue;
      if (!std::exchange(month_known, true)) {
        document_.month = month_of(place, fields);
        if (!selection_.admits(document_.month)) return;
      }
      sink_.begin_document(document_);
      for (size_t at = 0; at < value.size(); at += kPieceBytes)
        sink_.text(value.substr(at, kPieceBytes));
      sink_.end_document();
    }
  }

  std::string month_of(const Place& place, std::span<const Field> fields) const try {
    std::string month;
    for (const auto& [name, value] : fields) {
      if (name != names_.back() || ascii::trimmed(value).empty()) continue;
      const std::string other = month_of_date(value, options_.date_format);
      if (!month.empty() && other != month)
        throw Error("the record has dates in {} and {}; choose a {} that occurs once", month, other,
                    option_name("date-field"));
      month = other;
    }
    if (month.empty())
      throw Error("the record has no date in \"{}\"; check {}, or mend the record",
                  options_.date_field, option_name("date-field"));
    return month;
  } catch (const Error& error) {
    throw Error("{}: {}", place.str(), error.what());
  }

  // In a collection of XML files, some lack the field: an article with no body, a list of codes.
  void end_file() override {
    any_has_field_ = any_has_field_ || has_field_;
    if (format_ == Format::json && !has_field_ && !first_keys_.empty())
      throw Error("{}: no record has the key \"{}\"; the first has: {}", document_.file,
                  options_.fields.front(), first_keys_);
  }

  const InputOptions& options_;
  Selection& selection_;
  TextSink& sink_;

  bool any_file_ = false;
  bool any_has_field_ = false;
  // Of the file being read:
  std::vector<std::string> names_;  // the field and the date field, as it spells them
  Document document_;
  Format format_ = Format::skip;
  bool found_ = false;
  bool has_field_ = false;
  std::string first_keys_;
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
  check_encoding(options.encoding);
  [[maybe_unused]] const Selection parsed(options);
}

}  // namespace

void check_inputs(std::span<const std::string> inputs, const InputOptions& options) {
  check_options(options);
  list_files(inputs);
}

void read_text(std::span<const std::string> inputs, const InputOptions& options, TextSink& sink) {
  check_options(options);
  Selection selection(options);
  const bool is_shard = options.shard.count > 1;
  Dealer dealer(sink);
  TextSink& first = is_shard ? dealer : sink;
  FieldReader records(options, selection, first);
  for_each_file(
      inputs, [&](const InputProgress& progress) { sink.tick(progress); },
      [&](const InputFile& file) {
        dealer.begin_file(file.portion);
        options.fields.empty() ? read_plain(file, options, selection, first) : records.read(file);
      },
      options.shard);
  if (is_shard || options.shard.cut_files_only) return;  // what it lacks may be in another
  records.check_found(name_inputs(inputs));
  selection.check_matched(name_inputs(inputs));
}

}  // namespace catena
