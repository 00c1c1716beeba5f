#include "engine/tasks/examples/example_input.h"

#include <utility>

#include "engine/input/field_names.h"
#include "engine/input/unpack.h"
#include "engine/tasks/examples/line_syntax.h"
#include "engine/tasks/examples/record_syntax.h"
#include "engine/text/ascii.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr size_t kBatchRows = 8192;
constexpr std::string_view kSeparators = ",;|\t";

// Whether the guess rests on the first character of a sentence, as "<3 it" or "{laughs} no".
bool only_starts_like(Format guess, std::string_view file, std::string_view line) {
  const std::string extension = content_extension(file);
  if (!extension.empty() && extension != ".txt") return false;
  if (guess == Format::markup) return !line.starts_with("<?") && !line.starts_with("<!");
  return line.size() > 2 && line.find('"') == line.npos;
}

// The first line that is not blank, and with `past_comments` the first that is no comment.
std::string_view first_line(std::string_view start, bool past_comments = false) {
  for (;;) {
    start = ascii::trimmed(start);
    const std::string_view line = start.substr(0, start.find('\n'));
    if (!past_comments || !line.starts_with('#')) return ascii::trimmed(line);
    start.remove_prefix(line.size());
  }
}

// Tells each file's format and hands its lines or records to the right parser.
class ExampleSink : public RecordSink {
 public:
  // `pause` is called between rows, with whether the input has fallen silent.
  ExampleSink(ExampleBuilder& builder, std::function<void(bool)> pause)
      : builder_(builder),
        pause_(std::move(pause)),
        query_(query_for_examples(builder.options(),
                                  builder.settled() ? &builder.layout() : nullptr,
                                  builder.needs_labels() ? Labels::needed : Labels::ignored)) {}

  void read(std::span<const std::string> files) {
    if (!files.empty()) file_ = files.back();
    read_records(files, builder_.options().input, query_, *this, builder_.remarks());
  }

  // Whether the rows so far had what the task learns from. If not, the reading will fail, unless a
  // later row has it.
  bool has_found() const { return !records_ || records_->has_found(); }

  [[noreturn]] void fail_empty() const {
    throw Error("{}: there are no examples in it; check the file", file_);
  }
  // The last line or record.
  Place place() const { return {file_, line_}; }

 private:
  Format begin_file(const InputFile& file, std::string_view start, Format guess) override {
    file_ = file.name;
    const Format format = choose_format(start, guess);
    records_.emplace(builder_, query_, format);
    return format;
  }

  Format choose_format(std::string_view start, Format guess) {
    const InputOptions& input = builder_.options().input;
    if (!input.columns.empty() && guess == Format::lines) return Format::table;
    labelled_text_ =
        guess != Format::json && input.columns.empty() && has_fasttext_label(first_line(start));
    const bool for_text = builder_.settled() && builder_.layout().form == Form::text;
    text_lines_ = labelled_text_ || for_text;
    if (labelled_text_ ||
        (!for_text && input.columns.empty() && looks_like_libsvm(first_line(start, true))))
      return Format::lines;
    const std::string_view line = first_line(start);
    const bool maybe_prose = for_text && !builder_.needs_labels() && input.fields.empty();
    if (guess != Format::lines && !(maybe_prose && only_starts_like(guess, file_, line)))
      return guess;
    if (maybe_prose) return names_the_text(line) ? Format::table : Format::lines;
    // A LIBSVM row whose values are all zero is one word.
    const bool is_one_word =
        first_line(start, true).find_first_of(",;|\t ") == std::string_view::npos;
    const bool for_columns = builder_.settled() && builder_.layout().form == Form::columns;
    return is_one_word && !for_columns && input.fields.empty() ? Format::lines : Format::table;
  }

  // A sentence with commas is no header, unless one of its parts is the text's column.
  bool names_the_text(std::string_view line) {
    const std::vector<std::string>& texts = builder_.layout().texts;
    const auto blanks = std::ranges::count(line, ' ');
    const bool only_padded = blanks <= std::ranges::count_if(line, [](char c) {
                               return kSeparators.find(c) != kSeparators.npos;
                             });
    while (!line.empty()) {
      const std::string_view cell = line.substr(0, line.find_first_of(",;|\t\"\r"));
      if ((only_padded || cell == ascii::trimmed(cell)) &&
          same_name(ascii::trimmed(cell), texts.empty() ? "text" : texts.front()))
        return true;
      line.remove_prefix(std::min(line.size(), cell.size() + 1));
    }
    return false;
  }

  void line(const Record& line) override {
    const std::string_view text = line.fields.front().value;
    try {
      if (!text_lines_) {
        parse_libsvm_line(line.place, text, builder_);
      } else if (!ascii::trimmed(text).empty() || !(labelled_text_ || builder_.needs_labels())) {
        // A blank line of plain text gets an answer too, so that answers line up with lines.
        parse_text_line(line.place, text, builder_);
      }
    } catch (const BadRecord&) {
      builder_.abandon_row();
      throw;
    }
    finish_row(line.place);
  }

  void record(const Record& record) override {
    records_->parse(record);
    finish_row(record.place);
  }

  void end_file() override { records_->finish(); }

  void tick(const InputProgress& progress) override {
    if (builder_.options().tick) builder_.options().tick(progress);
    if (std::exchange(done_, progress.done) == progress.done && !progress.total) pause_(true);
  }

  void finish_row(const Place& place) {
    line_ = place.line;
    // So that a file with the wrong keys gets no answers before it is refused.
    if (!builder_.is_for_new_task() && builder_.rows() >= kBatchRows) records_->check_found();
    pause_(false);
  }

  ExampleBuilder& builder_;
  std::function<void(bool)> pause_;
  RecordQuery query_;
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
  builder.labeller().check_classes(examples.classes);
  builder.remark_on_missing(name_inputs(files));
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
  ExampleBuilder builder(options, &layout, labels);
  bool any = false, is_taking = false;
  const auto flush = [&] {
    any = is_taking = true;
    take(builder.take());
    is_taking = false;
  };
  ExampleSink sink(builder, [&](bool silent) {
    if (builder.bytes() >= batch_bytes || builder.rows() >= (silent ? 1 : kBatchRows)) flush();
  });
  try {
    sink.read(files);
  } catch (const Error&) {
    // The rows before a bad one still get their answers.
    builder.abandon_row();
    if (!is_taking && builder.rows() > 0 && sink.has_found()) flush();
    throw;
  }
  if (builder.rows() > 0) flush();
  builder.remark_on_missing(name_inputs(files));
  if (!any) sink.fail_empty();
}

}  // namespace catena::tasks
