// Any bytes give records or an Error, and the same records however they arrive.
#include <cstdlib>
#include <optional>

#include "engine/input/months.h"
#include "engine/input/record_input.h"
#include "engine/input/unpack.h"
#include "store/error.h"
#include "tests/input/collector.h"

namespace catena::test {
namespace {

// Nothing if the bytes are refused.
std::optional<Strings> rows_of(std::string_view bytes, const char* name, size_t piece,
                               bool packed) try {
  Trickle trickle(bytes, piece);
  RecordList records;
  const auto read = [&](const InputFile& file) {
    records.read(file, file.name == "a.xml" ? Strings{"text", "date"} : Strings{"text"},
                 {.skip_bad = bytes.size() % 2 == 0});
  };
  packed ? unpack({name, false, trickle}, {read}) : read({name, false, trickle});
  return records.rows;
} catch (const Error&) {
  return std::nullopt;
}

void read_as_months(std::string_view text) {
  const std::string named = month_of_path(text);
  if (!named.empty() && !MonthList("", named).contains(named)) std::abort();
  try {
    const std::string dated = month_of_date(text, "");
    if (dated.size() != std::string_view("1987-06").size()) std::abort();
  } catch (const Error&) {
    try {
      MonthList("", text).contains(named);
    } catch (const UsageError&) {
      return;
    }
  }
}

}  // namespace
}  // namespace catena::test

// The first byte chooses the file's name and the size of the pieces.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace catena::test;
  if (size == 0) return 0;
  const char* names[] = {"a.xml", "a.json", "a.csv", "a.tsv", "a"};
  const char* name = names[data[0] % std::size(names)];
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  if (rows_of(bytes, name, size, false) != rows_of(bytes, name, 1 + data[0] / 8, false))
    std::abort();
  if (name == names[4]) rows_of(bytes, name, size, true);
  read_as_months(bytes.substr(0, 80));
  return 0;
}
