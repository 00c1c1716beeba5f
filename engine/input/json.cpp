#include <algorithm>
#include <charconv>
#include <format>
#include <vector>

#include "engine/input/formats.h"
#include "engine/input/json_layout.h"
#include "engine/input/json_log.h"
#include "engine/input/json_scanner.h"
#include "engine/text/ascii.h"
#include "store/names.h"

namespace catena {
namespace {

bool leads_to(std::string_view path, std::string_view goal) {
  return goal.starts_with(path) && (goal.size() == path.size() || goal[path.size()] == '.');
}

// Flattens one object into the fields of a record.
class JsonFields {
 public:
  JsonFields(const RecordQuery& query, const JsonLayout& layout, JsonScanner& scanner)
      : query_(query), paths_(layout.paths), scanner_(scanner) {}

  // Reads the object that is next. The result lasts until the next call.
  std::span<const Field> read() {
    values_.clear();
    text_.clear();
    path_.clear();
    add_object(0);
    fields_.clear();
    const std::string_view text = text_;
    for (size_t begin = 0; const Value& value : values_) {
      fields_.push_back({text.substr(begin, value.begin - begin),
                         text.substr(value.begin, value.end - value.begin), value.wanted});
      begin = value.end;
    }
    return fields_;
  }

 private:
  // In text_, after its name.
  struct Value {
    size_t begin;
    size_t end;
    size_t wanted;
  };

  void add_object(size_t depth) {
    const size_t size = path_.size();
    scanner_.for_each_item('}', [&] {
      if (depth > 0) path_ += '.';
      scanner_.append_key(path_);
      size_t wanted = Field::kUnwanted;
      bool on_the_way = false;
      for (size_t i = paths_.size(); i-- > 0;) {
        if (path_ == paths_[i] || path_ == query_.wanted[i].name) wanted = i;
        on_the_way = on_the_way || leads_to(path_, paths_[i]);
      }
      const bool is_read = wanted != Field::kUnwanted || on_the_way || query_.all_fields;
      is_read ? add_value(wanted, depth + 1) : scanner_.skip_value();
      path_.resize(size);
    });
  }

  void add_value(size_t wanted, size_t depth) {
    const char first = scanner_.peek();
    const bool is_wanted = wanted != Field::kUnwanted;
    if (depth >= kMaxNesting && (first == '{' || first == '[')) {
      if (is_wanted) fail_too_deep(scanner_.start());
      return scanner_.skip_value();
    }
    if (first == '{') return add_object(depth);
    if (first == '[' && is_wanted && query_.wanted[wanted].is_text) return add_texts(wanted, depth);
    if (first == '[') return scanner_.for_each_item(']', [&] { add_value(wanted, depth + 1); });
    begin_value(wanted);
    scanner_.append_scalar(text_, is_wanted);
    values_.back().end = text_.size();
  }

  void begin_value(size_t wanted) {
    text_ += path_;
    values_.push_back({text_.size(), text_.size(), wanted});
    if (text_.size() + values_.size() * sizeof(Field) > kMaxRecordBytes)
      fail_too_large(scanner_.start());
  }

  // An array of strings is several texts. But journalctl writes a text that has control bytes as an
  // array of numbers, and chat exports write rich text as strings and {"text": ...} pieces.
  void add_texts(size_t wanted, size_t depth) {
    const size_t first = values_.size();
    bool all_numbers = true, has_pieces = false;
    scanner_.for_each_item(']', [&] {
      const char item = scanner_.peek();
      all_numbers = all_numbers && ascii::is_digit(item);
      has_pieces = has_pieces || item == '{';
      item == '{' ? add_piece(wanted, depth + 1) : add_value(wanted, depth + 1);
    });
    if (values_.size() == first) return begin_value(wanted);
    if (!all_numbers && !has_pieces) return;

    std::string joined;
    for (const Value& value : std::span(values_).subspan(first)) {
      const std::string_view item(&text_[value.begin], value.end - value.begin);
      uint8_t byte = 0;
      const auto [end, error] = std::from_chars(item.begin(), item.end(), byte);
      if (all_numbers && (error != std::errc() || end != item.end())) return;
      all_numbers ? joined += static_cast<char>(byte) : joined += item;
    }
    values_.resize(first + 1);
    text_.replace(values_.back().begin, std::string::npos, joined);
    values_.back().end = text_.size();
  }

  void add_piece(size_t wanted, size_t depth) {
    scanner_.for_each_item('}', [&] {
      std::string key;
      scanner_.append_key(key);
      key == "text" && scanner_.peek() == '"' ? add_value(wanted, depth + 1)
                                              : scanner_.skip_value();
    });
  }

  const RecordQuery& query_;
  const std::vector<std::string>& paths_;
  JsonScanner& scanner_;
  std::string path_;
  std::string text_;  // each field's name and value, end to end
  std::vector<Value> values_;
  std::vector<Field> fields_;
};

// Walks a file down to its records. It holds only the record that it is in.
class JsonReader {
 public:
  explicit JsonReader(const RecordFile& file) : file_(file), scanner_(file.text, file.name) {}

  void read() {
    skip_gap();
    layout_ = find_json_layout(file_, scanner_);
    for (; !scanner_.at_end() && !ended_; skip_gap()) {
      try {
        path_.clear();
        walk(0);
      } catch (const JsonScanner::Fault& fault) {
        recover(fault, false);
      }
    }
    const auto& wanted = file_.query.wanted;
    const auto text = std::ranges::find_if(wanted, [](auto& f) { return f.required && f.is_text; });
    if (text != wanted.end() && has_records_ && !has_text_ && !layout_.keys.empty())
      throw Error("{}: no record has the key \"{}\"; the first has: {}", file_.name, text->name,
                  layout_.keys);
  }

 private:
  void skip_gap() {
    if (ended_) return;
    if (scanner_.skip_gap())
      file_.remarks.about(
          file_.name,
          "has NUL bytes between records, as a crash leaves them; they are passed over");
  }

  void walk(size_t depth, bool is_item = false) {
    const char first = scanner_.peek();
    scanner_.release();
    if (depth > kMaxNesting) fail_too_deep(scanner_.start());
    const bool at_records = path_ == layout_.records;
    if (first == '[') return walk_array(depth);
    if (first == '{' && at_records) return read_record(depth == 0);
    if (first != '{') {
      scanner_.skip_value();
      if (at_records && (is_item || depth == 0))  // but "data": null just has no records
        file_.remarks.skip(
            BadRecord(scanner_.start(), "a record must be an object, as in {{\"text\": \"...\"}}"));
      return;
    }
    const size_t size = path_.size();
    scanner_.for_each_item('}', [&] {
      path_.resize(size);
      if (size > 0) path_ += '.';
      scanner_.append_key(path_);
      walk(depth + 1);
    });
    path_.resize(size);
  }

  void walk_array(size_t depth) {
    const bool of_records = path_ == layout_.records;
    scanner_.take('[');
    while (!scanner_.take(']')) {
      try {
        walk(depth + 1, true);
      } catch (const JsonScanner::Fault& fault) {
        if (!of_records || !recover(fault, true)) throw;
        continue;
      }
      scanner_.take(',');  // one that is missing leaves nothing in doubt
    }
  }

  void read_record(bool is_outermost) {
    const std::span<const Field> fields = fields_.read();
    if (is_outermost) scanner_.take_line_end();
    has_records_ = true;
    for (const Field& field : fields) {
      if (field.wanted == Field::kUnwanted) continue;
      file_.found[field.wanted] = true;
      has_text_ = has_text_ || file_.query.wanted[field.wanted].is_text;
    }
    file_.deliver({scanner_.start(), fields, scanner_.scanned()});
  }

  // Reports the fault, and returns whether another record has been found after it.
  bool recover(const JsonScanner::Fault& fault, bool in_array) {
    if (ended_) return false;
    const Place place = scanner_.start();
    const uint64_t line = scanner_.line();
    const bool is_cut = scanner_.at_end();
    const BadRecord bad(place, "not valid JSON{}: {}; mend or remove the record",
                        line == place.line ? "" : std::format(" by line {}", line),
                        is_cut ? "the file ends in it" : fault.cause);
    const bool is_one_line = line == place.line && in_array;
    if (!is_cut) file_.remarks.skip(bad);
    ended_ = !scanner_.find_next_record();
    if (is_cut) ended_ ? file_.end_inside(bad) : file_.remarks.skip(bad);
    if (ended_ && !is_cut && is_one_line && scanner_.line() <= line + 1)
      throw Error("{}; the records after it on that line cannot be told apart", bad.what());
    return !ended_;
  }

  const RecordFile& file_;
  JsonScanner scanner_;
  JsonLayout layout_;
  JsonFields fields_{file_.query, layout_, scanner_};
  std::string path_;
  bool has_records_ = false;
  bool has_text_ = false;
  bool ended_ = false;  // by a fault that no record follows
};

// One line, as the whole of a scanner's input.
class LineStream : public ByteStream {
 public:
  explicit LineStream(std::string_view line) : line_(line) {}

 private:
  std::string_view fill() override { return std::exchange(line_, {}); }

  std::string_view line_;
};

// Whether a file begins as JSON that is not one record a line: spread over lines, or in an array.
bool is_one_document(std::string_view start, std::string_view key) {
  start = ascii::trimmed(start);
  const std::string_view line = ascii::trimmed(start.substr(0, start.find('\n')));
  if (line.starts_with('[')) return line == "[" || ascii::trimmed(line, "[ \t").starts_with('{');
  return line.starts_with('{') &&
         (std::string_view("{[,").contains(line.back()) ||
          line.substr(0, line.find(std::format("\"{}\"", key))).contains("[{"));
}

void read_json_log(const RecordFile& file) {
  JsonLogLines json(file.options.fields);
  for_each_line(file, [&](const Place& place, std::string_view source) {
    file.deliver({place, json.texts_of(line_content(source)), source});
  });
  if (json.misses_keys())
    throw Error("{}: no record has the key \"{}\"; check {}", file.name, file.options.fields[0],
                option_name("field"));
  file.found.assign(file.found.size(), true);
}

}  // namespace

JsonLogLines::JsonLogLines(std::span<const std::string> keys) {
  for (const std::string& key : keys) {
    query_.wanted.push_back({key, true});
    layout_.paths.push_back(key);
  }
}

std::span<const Field> JsonLogLines::texts_of(std::string_view line) {
  texts_.clear();
  if (!query_.wanted.empty() && line.starts_with('{')) parse(line);
  if (texts_.empty()) texts_.push_back({{}, line, 0});
  return texts_;
}

void JsonLogLines::parse(std::string_view line) try {
  LineStream stream(line);
  JsonScanner scanner(stream, "a line of the log");
  scanner.peek();
  JsonFields reader(query_, layout_, scanner);
  const std::span<const Field> fields = reader.read();
  if (scanner.peek() != 0) return;
  has_objects_ = true;
  values_.clear();
  for (size_t key = 0; key < query_.wanted.size(); ++key) {
    for (const Field& field : fields) {
      if (field.wanted != key) continue;
      has_keys_ = true;
      if (!field.value.empty()) texts_.push_back({{}, values_.emplace_back(field.value), key});
    }
  }
} catch (const JsonScanner::Fault&) {  // the line is then the text
} catch (const Error&) {               // likewise, if it is too deep
}

void read_json(const RecordFile& file) {
  const InputOptions& options = file.options;
  // A date or an id would be missing from a line that is not JSON.
  if (options.is_log && file.query.wanted.size() == options.fields.size() &&
      !is_one_document(file.text.peek().substr(0, kStartBytes), options.fields[0]))
    return read_json_log(file);
  JsonReader(file).read();
}

}  // namespace catena
