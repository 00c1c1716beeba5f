#include "engine/input/json_layout.h"

#include <algorithm>
#include <set>

#include "engine/input/field_names.h"
#include "store/error.h"

namespace catena {
namespace {

// Looking stops after this much once a wanted key has come, and after the larger in any case.
constexpr size_t kEnoughBytes = size_t{256} << 10;
constexpr size_t kMostBytes = size_t{32} << 20;
constexpr size_t kMostPaths = 10'000;
constexpr size_t kMostArrays = 100;
constexpr size_t kMostPathBytes = 1024;

std::string_view last_key(std::string_view path) { return path.substr(path.rfind('.') + 1); }

// The paths in a file's first object.
class Outline {
 public:
  Outline(const RecordQuery& query, JsonScanner& scanner) : query_(query), scanner_(scanner) {
    try {
      while (scanner.take('[')) is_alone_ = false;
      if (scanner.peek() == '{') add_value(0);
      // Only then does it matter, and a pipe is not kept waiting for its second record.
      if (!arrays_.empty() && scanner.peek() != 0) is_alone_ = false;
    } catch (const SeenEnough&) {
    } catch (const JsonScanner::Fault&) {  // the reading meets it again
    }
    scanner.rewind();
  }

  // The file's spelling of `path`, or null.
  const std::string* find(const std::string& path) const {
    if (const auto exact = paths_.find(path); exact != paths_.end()) return &*exact;
    const auto alike = std::ranges::find_if(
        paths_, [&](const std::string& seen) { return same_name(seen, path); });
    return alike == paths_.end() ? nullptr : &*alike;
  }

  const std::vector<std::string_view>& paths_in_order() const { return in_order_; }
  // Those that hold objects with a wanted key.
  const std::set<std::string>& arrays() const { return arrays_; }
  // Whether the object is all that the file holds.
  bool is_alone() const { return is_alone_; }

 private:
  struct SeenEnough {};

  void add_value(size_t depth) {
    const char first = scanner_.peek();
    if (depth == kMaxNesting || path_.size() > kMostPathBytes || (first != '{' && first != '['))
      return scanner_.skip_value();
    if (first == '[') {
      open_arrays_.push_back(path_);
      scanner_.for_each_item(']', [&] { add_value(depth + 1); });
      return open_arrays_.pop_back();
    }
    const size_t size = path_.size();
    scanner_.for_each_item('}', [&] {
      if (scanner_.scanned().size() > (arrays_.empty() ? kMostBytes : kEnoughBytes))
        throw SeenEnough();
      if (depth > 0) path_ += '.';
      scanner_.append_key(path_);
      if (!paths_.contains(path_)) add_path();
      add_value(depth + 1);
      path_.resize(size);
    });
  }

  void add_path() {
    if (paths_.size() == kMostPaths) throw SeenEnough();
    in_order_.push_back(*paths_.insert(path_).first);
    const auto is_this_key = [&](const WantedField& field) {
      return same_name(last_key(field.name), last_key(path_));
    };
    if (arrays_.size() < kMostArrays && std::ranges::any_of(query_.wanted, is_this_key))
      arrays_.insert(open_arrays_.begin(), open_arrays_.end());
  }

  const RecordQuery& query_;
  JsonScanner& scanner_;
  std::string path_;
  std::vector<std::string> open_arrays_;
  std::set<std::string> paths_;
  std::vector<std::string_view> in_order_;
  std::set<std::string> arrays_;
  bool is_alone_ = true;
};

// How well the wanted names fit, if the records are the objects of one array.
struct Fit {
  JsonLayout layout;
  size_t names = 0;             // found in those objects
  size_t dots = 0;              // in their paths from there
  bool is_spelled_out = false;  // by a name, as "data.text" spells out "data"
  bool is_possible = true;

  bool beats(const Fit& other) const {
    return names != other.names ? names > other.names : dots < other.dots;
  }
};

Fit fit_of(const std::string& array, const RecordQuery& query, const Outline& outline) {
  Fit fit{{array, {}, {}}};
  const std::string prefix = array.empty() ? "" : array + '.';
  for (const WantedField& field : query.wanted) {
    const std::string* outer = outline.find(field.name);
    const bool spelled_out =
        outer != nullptr && outer->starts_with(prefix) && (field.required || array.empty());
    const std::string* inner = spelled_out ? outer : outline.find(prefix + field.name);
    fit.layout.paths.push_back(inner != nullptr
                                   ? inner->substr(std::min(prefix.size(), inner->size()))
                               : field.name.starts_with(prefix) ? field.name.substr(prefix.size())
                                                                : field.name);
    // A text of the outer object is not given up for one of the same name inside it.
    if (!spelled_out && outer != nullptr && (field.is_text || (field.required && inner == nullptr)))
      fit.is_possible = false;
    if (inner == nullptr) continue;
    ++fit.names;
    fit.dots += std::ranges::count(fit.layout.paths.back(), '.');
    fit.is_spelled_out = fit.is_spelled_out || spelled_out;
  }
  // Each line of JSON Lines is a record, unless the user's names say otherwise.
  if (!array.empty() && !outline.is_alone() && !(fit.is_spelled_out && fit.names > 1))
    fit.is_possible = false;
  return fit;
}

}  // namespace

JsonLayout find_json_layout(const RecordFile& file, JsonScanner& scanner) {
  const Outline outline(file.query, scanner);
  Fit best = fit_of("", file.query, outline);
  std::string rival;
  for (const std::string& array : outline.arrays()) {  // each before those inside it
    Fit fit = fit_of(array, file.query, outline);
    if (!fit.is_possible || fit.names == 0) continue;
    if (fit.beats(best)) {
      best = std::move(fit);
      rival.clear();
    } else if (!best.beats(fit) && !best.layout.records.empty() &&
               !array.starts_with(best.layout.records + '.')) {
      rival = array;
    }
  }
  if (!rival.empty())
    throw Error(
        "{0}: the records could be in \"{1}\" or in \"{2}\"; name a field by its whole path, as in "
        "{1}.NAME",
        file.name, best.layout.records, rival);
  best.layout.keys = listed(outline.paths_in_order());
  return best.layout;
}

}  // namespace catena
