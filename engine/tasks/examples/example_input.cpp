#include "engine/tasks/examples/example_input.h"

#include <utility>

#include "engine/input/unpack.h"
#include "engine/tasks/examples/line_syntax.h"
#include "engine/tasks/examples/record_syntax.h"
#include "engine/text/ascii.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr std::string_view kSeparators = ",;|\t";

// Whether the guess rests on the first character of a sentence, as "<3 it" or "{laughs} no".
bool only_starts_like(Format guess, std::string_view file, std::string_view line) {
  const std::string extension = content_extension(file);
  if (!extension.empty() && extension != ".txt") return false;
  if (guess == Format::markup) return !line.starts_with("<?") && !line.starts_with("<!");
  return line.size() > 2 && line.find('"') == line.npos;
}

// Tells each file's format and hands its lines or records to the right parser.
class ExampleSink : public RecordSink {
 public:
  // `pause` is called between rows, with whether the input has fallen silent.
  ExampleSink(ExampleBuilder& builder, std::function<void(bool)> pause)
      : builder_(builder), pause_(std::move(pause)) {}

  void read(std::span<const std::string> files) {
    const ReadOptions& options = builder_.options();
    std::vector<std::string> names = options.input.fields;  // of XML elements
    if (!options.label.empty()) names.push_back(options.label);
    if (!options.id_field.empty()) names.push_back(options.id_field);
    if (!files.empty()) file_ = files.back();
    read_records(files, options.input, names, *this);
  }

  [[noreturn]] void fail_empty() const {
    throw Error("{}: there are no examples in it; check the file", file_);
  }
  // The last line or record.
  Place place() const { return {file_, line_}; }

 private:
  Format begin_file(std::string_view file, std::string_view start, Format guess) override {
    file_ = file;
    records_.emplace(builder_, guess);
    labelled_text_ = guess != Format::json && looks_like_fasttext(start);
    const bool for_text = builder_.settled() && builder_.layout().form == Form::text;
    text_lines_ = labelled_text_ || for_text;
    if (labelled_text_ || (!for_text && looks_like_libsvm(start))) return Format::lines;
    const std::string_view first_line =
        ascii::trimmed(ascii::trimmed(start).substr(0, ascii::trimmed(start).find('\n')));
    const bool maybe_prose =
        for_text && !builder_.needs_labels() && builder_.options().input.fields.empty();
    if (guess != Format::lines && !(maybe_prose && only_starts_like(guess, file, first_line)))
      return guess;
    const bool table = maybe_prose ? names_the_text(first_line)
                                   : !first_line.starts_with('#') &&
                                         first_line.find_first_of(kSeparators) != first_line.npos;
    return table || !builder_.options().input.fields.empty() ? Format::table : Format::lines;
  }

  // A sentence with commas is no header, unless one of its parts is the text's column.
  bool names_the_text(std::string_view line) {
    const std::string& column = builder_.layout().text;
    const auto blanks = std::ranges::count(line, ' ');
    const bool only_padded = blanks <= std::ranges::count_if(line, [](char c) {
                               return kSeparators.find(c) != kSeparators.npos;
                             });
    while (!line.empty()) {
      const std::string_view cell = line.substr(0, line.find_first_of(",;|\t\"\r"));
      if (ascii::equal_ignoring_case(only_padded ? ascii::trimmed(cell) : cell,
                                     column.empty() ? "text" : column))
        return true;
      line.remove_prefix(std::min(line.size(), cell.size() + 1));
    }
    return false;
  }

  void line(const Place& place, std::string_view text) override {
    if (place.line == 1 && ascii::trimmed(text).find('\r') != text.npos)
      throw Error("{}: lines end in a bare CR; save the file with LF or CRLF", place.str());
    if (!text_lines_) {
      parse_libsvm_line(place, text, builder_);
    } else if (!ascii::trimmed(text).empty() || !(labelled_text_ || builder_.needs_labels())) {
      // A blank line of plain text gets an answer too, so that answers line up with lines.
      parse_text_line(place, text, builder_);
    }
    finish_row(place);
  }

  void record(const Place& place, std::span<const Field> fields) override {
    records_->parse(place, fields);
    finish_row(place);
  }

  void end_file() override { records_->finish(); }

  void tick(const InputProgress& progress) override {
    if (builder_.options().tick) builder_.options().tick(progress);
    if (std::exchange(done_, progress.done) == progress.done && !progress.total) pause_(true);
  }

  void finish_row(const Place& place) {
    line_ = place.line;
    pause_(false);
  }

  ExampleBuilder& builder_;
  std::function<void(bool)> pause_;
  std::optional<RecordParser> records_;
  std::string file_ = "standard input";
  uint64_t line_ = 0;
  uint64_t done_ = 0;
  bool labelled_text_ = false;
  bool text_lines_ = false;
};

}  // namespace

Examples read_examples(std::span<const std::string> files, const ReadOptions& options,
                       const Layout* layout) {
  ExampleBuilder builder(options, layout, Labels::needed);
  ExampleSink sink(builder, [](bool) {});
  sink.read(files);
  if (builder.rows() == 0) sink.fail_empty();
  Examples examples = builder.take();
  if (layout != nullptr) return examples;
  if (examples.classes.size() == 1 && !options.positive.empty() &&
      examples.classes[0] != options.positive)
    throw Error("{}: no row up to this, the last, has the label {}; check {}", sink.place().str(),
                excerpt(options.positive), option_name("positive"));
  if (examples.classes.size() == 1)
    throw Error("{}: every row up to this, the last, has the label {}; a task needs two classes",
                sink.place().str(), excerpt(examples.classes[0]));
  if (!examples.is_text() && examples.table.rows.entries.empty())
    throw Error("{}: no row up to this, the last, has a feature; check the file's format",
                sink.place().str());
  return examples;
}

void stream_examples(std::span<const std::string> files, const ReadOptions& options,
                     const Layout& layout, Labels labels,
                     const std::function<void(const Examples&)>& take) {
  // Rows of numbers should stay in the processor's cache; texts share the cost of naming features.
  const size_t batch_bytes = layout.form == Form::text ? 2 << 20 : 1 << 20;
  constexpr size_t kBatchRows = 8192;
  ExampleBuilder builder(options, &layout, labels);
  bool any = false;
  const auto flush = [&] {
    any = true;
    take(builder.take());
  };
  ExampleSink sink(builder, [&](bool silent) {
    if (builder.bytes() >= batch_bytes || builder.rows() >= (silent ? 1 : kBatchRows)) flush();
  });
  sink.read(files);
  if (builder.rows() > 0) flush();
  if (!any) sink.fail_empty();
}

}  // namespace catena::tasks
