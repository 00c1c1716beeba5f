#include "engine/api/filter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/input/spool.h"
#include "engine/text/numbers.h"
#include "store/error.h"
#include "store/names.h"

namespace catena {
namespace {

// Records are ranked by their bits a byte in these steps, and within a step by their order.
constexpr uint32_t kStepsInBit = 8192;
constexpr uint32_t kRepetitive = 32 * kStepsInBit;
constexpr uint32_t kEmpty = kRepetitive + 1;
constexpr uint32_t kHeader = kEmpty + 1;

uint32_t rank_of(const ScoredRecord& record) {
  if (record.is_header) return kHeader;
  if (record.bytes == 0) return kEmpty;
  if (record.repetitive) return kRepetitive;
  return std::clamp(record.bits_per_byte * kStepsInBit, 0.0, kRepetitive - 1.0);
}

// Writes records and headers, and counts them.
class FilterOutput {
 public:
  explicit FilterOutput(const std::function<void(std::string_view)>& write) : write_(write) {}

  void keep(uint32_t rank, std::string_view source) {
    if (rank == kHeader && (source.empty() || std::exchange(header_, source) == source)) return;
    result.kept += rank != kHeader;
    // The last line of a file may have no end, and another file may follow it.
    if (!ends_line_) write_("\n");
    write_(source);
    ends_line_ = source.ends_with('\n');
  }
  void drop(uint32_t rank) {
    result.empty += rank == kEmpty;
    result.repetitive += rank == kRepetitive;
  }

  FilterResult result;

 private:
  const std::function<void(std::string_view)>& write_;
  std::string header_;
  bool ends_line_ = true;
};

// Holds records until the rank is known that divides those to keep from the rest.
class BestRecords {
 public:
  void add(uint32_t rank, std::string_view source) {
    const Entry entry{rank, static_cast<uint32_t>(source.size())};
    spool_.write({reinterpret_cast<const char*>(&entry), sizeof entry});
    spool_.write(source);
    ++counts_[rank];
    ++entries_;
  }

  void write(uint64_t wanted, FilterOutput& output, const std::function<void()>& tick) {
    for (uint64_t& count : std::span(counts_).first(kHeader)) {
      count = std::min(count, wanted);
      wanted -= count;
    }
    spool_.rewind();
    std::string source;
    for (uint64_t i = 0; i < entries_; ++i) {
      if (i % 1024 == 0) tick();
      Entry entry{};
      spool_.read({reinterpret_cast<char*>(&entry), sizeof entry});
      source.resize(entry.bytes);
      spool_.read(source);
      if (counts_.at(entry.rank) == 0) {
        output.drop(entry.rank);
      } else {
        --counts_[entry.rank];
        output.keep(entry.rank, source);
      }
    }
  }

 private:
  struct Entry {
    uint32_t rank;
    uint32_t bytes;
  };

  Spool spool_{"the records"};
  std::vector<uint64_t> counts_ = std::vector<uint64_t>(kHeader + 1);  // by rank
  uint64_t entries_ = 0;
};

}  // namespace

std::vector<Option> filter_options(FilterRequest& request) {
  const auto bound = [](const char* name, std::optional<double>& value, const char* help) {
    return Option{name, "B", help, [name, &value](std::string_view text) {
                    value = parse_real(option_name(name), text, 0, 1000);
                  }};
  };
  const auto set_share = [&request](std::string_view text) {
    request.keep =
        text.ends_with('%')
            ? parse_real(option_name("keep"), text.substr(0, text.size() - 1), 0, 100) / 100
            : parse_real(option_name("keep") + " without %", text, 0, 1);
  };
  std::vector<Option> options{
      bound("max-bits", request.max_bits, "Keep records of at most so many bits a byte"),
      bound("min-bits", request.min_bits, "Keep records of at least so many bits a byte"),
      {"keep", "SHARE", "Keep the share of the records that has the fewest bits, such as 30%",
       set_share}};
  options.append_range(input_options(request.records.reading));
  options.push_back(threads_option(request.records.threads));
  return options;
}

FilterResult filter_records(const Model& model, const FilterRequest& request,
                            const std::function<void(std::string_view)>& write,
                            const OnProgress& on_progress) {
  if (!request.min_bits && !request.max_bits && !request.keep)
    throw UsageError("say what to keep, with {}, {} or {}", option_name("max-bits"),
                     option_name("min-bits"), option_name("keep"));
  const double least = request.min_bits.value_or(0), most = request.max_bits.value_or(INFINITY);
  if (least > most)
    throw UsageError("{} is above {}", option_name("min-bits"), option_name("max-bits"));

  FilterOutput output(write);
  std::optional<BestRecords> best;
  if (request.keep) best.emplace();
  const auto take = [&](const ScoredRecord& record) {
    const uint32_t rank = rank_of(record);
    const double bits = record.bits_per_byte;
    output.result.records += !record.is_header;
    if (!record.is_header &&
        (bits < least || std::max(bits, rank >= kRepetitive ? 8.0 : 0.0) > most))
      return output.drop(rank);
    best ? best->add(rank, record.source) : output.keep(rank, record.source);
  };
  InputProgress progress;
  const auto note = [&](const InputProgress& now) { on_progress(progress = now); };
  score_records(std::array{&model}, request.records, take, note, true);
  if (best)
    best->write(std::llround(*request.keep * output.result.records), output,
                [&] { on_progress(progress); });
  return output.result;
}

}  // namespace catena
