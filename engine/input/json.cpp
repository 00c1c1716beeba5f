#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <format>
#include <vector>

#include "engine/input/formats.h"
#include "store/error.h"

namespace catena {
namespace {

// NaN is no JSON, but Python writes it.
constexpr unsigned kParseFlags = rapidjson::kParseStopWhenDoneFlag |
                                 rapidjson::kParseNumbersAsStringsFlag |
                                 rapidjson::kParseNanAndInfFlag;

// A ByteStream as RapidJSON reads one, with a count of lines and the limit on a record's size.
class Characters {
 public:
  using Ch = char;

  Characters(ByteStream& text, std::string_view file)
      : text_(text), here_{file, 1}, record_(here_) {}

  char Peek() { return next_ != end_ || refill() ? *next_ : '\0'; }
  char Take() { return next_ != end_ || refill() ? *next_++ : '\0'; }
  size_t Tell() const { return read_ - (end_ - next_); }
  // For parsing in place, which is not used.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static size_t PutEnd(char* /*begin*/) { return 0; }

  bool at_end() { return next_ == end_ && !refill(); }

  const Place& here() {
    std::string_view passed(counted_, next_);
    for (size_t end = 0; (end = passed.find('\n')) != std::string_view::npos; ++here_.line)
      passed.remove_prefix(end + 1);
    counted_ = next_;
    return here_;
  }

  void begin_record() {
    record_ = here();
    record_offset_ = Tell();
  }
  const Place& record() const { return record_; }

 private:
  [[gnu::noinline]] bool refill() {
    here();
    if (read_ - record_offset_ > kMaxRecordBytes) fail_too_large(record_);
    const std::string_view piece = text_.read();
    counted_ = next_ = piece.begin();
    end_ = piece.end();
    read_ += piece.size();
    return !piece.empty();
  }

  ByteStream& text_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  const char* counted_ = nullptr;  // the lines before this are in here_
  uint64_t read_ = 0;
  uint64_t record_offset_ = 0;
  Place here_;
  Place record_;
};

// Flattens each outermost object into a record, whether it stands alone or in an array.
class JsonRecords : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonRecords> {
 public:
  JsonRecords(Characters& input, RecordSink& sink) : input_(input), sink_(sink) {}

  bool StartObject() {
    if (objects_.empty()) input_.begin_record();
    objects_.push_back(path_.size());
    return StartArray();
  }
  bool Key(const char* text, size_t size, bool /*copy*/) {
    path_.resize(objects_.back());
    if (objects_.size() > 1) path_ += '.';
    path_.append(text, size);
    return true;
  }
  bool EndObject(size_t /*members*/) {
    path_.resize(objects_.back());
    objects_.pop_back();
    if (objects_.empty()) deliver();
    return EndArray(0);
  }
  bool StartArray() {
    if (++depth_ > kMaxNesting) fail_too_deep(input_.here());
    return true;
  }
  bool EndArray(size_t /*elements*/) {
    --depth_;
    return true;
  }
  bool String(const char* text, size_t size, bool /*copy*/) { return add({text, size}); }
  bool Bool(bool value) { return add(value ? "true" : "false"); }

 private:
  bool add(std::string_view value) {
    if (objects_.empty())
      throw Error("{}: a record must be an object, as in {{\"text\": \"...\"}}",
                  input_.here().str());
    sizes_.emplace_back(path_.size(), value.size());
    text_.append(path_).append(value);
    if (text_.size() + sizes_.size() * sizeof(Field) > kMaxRecordBytes)
      fail_too_large(input_.record());
    return true;
  }

  void deliver() {
    fields_.clear();
    std::string_view rest = text_;
    for (const auto& [name, value] : sizes_) {
      fields_.push_back({rest.substr(0, name), rest.substr(name, value)});
      rest.remove_prefix(name + value);
    }
    sink_.record(input_.record(), fields_);
    sizes_.clear();
    text_.clear();
  }

  Characters& input_;
  RecordSink& sink_;
  size_t depth_ = 0;
  std::string path_;
  std::vector<size_t> objects_;  // for each open object, the size of the path to it
  std::string text_;             // each field's name and value, end to end
  std::vector<std::pair<size_t, size_t>> sizes_;
  std::vector<Field> fields_;
};

}  // namespace

void read_json(ByteStream& text, std::string_view file, RecordSink& sink) {
  Characters input(text, file);
  JsonRecords records(input, sink);
  rapidjson::Reader reader;
  for (rapidjson::SkipWhitespace(input); !input.at_end(); rapidjson::SkipWhitespace(input)) {
    input.begin_record();
    const rapidjson::ParseResult result = reader.Parse<kParseFlags>(input, records);
    if (!result.IsError()) continue;
    const uint64_t line = input.here().line;
    throw Error("{}: not valid JSON{}: {} Mend or remove the record", input.record().str(),
                line == input.record().line ? "" : std::format(" by line {}", line),
                input.at_end() ? "The file ends in it." : GetParseError_En(result.Code()));
  }
}

}  // namespace catena
