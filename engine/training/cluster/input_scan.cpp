#include "engine/training/cluster/input_scan.h"

#include <format>

#include "engine/input/files.h"
#include "engine/learning/aimed_length.h"
#include "engine/training/resume/section_sink.h"
#include "store/error.h"
#include "store/files/format.h"

namespace catena {
namespace {

constexpr uint64_t kLeastSample = 64 << 10;
constexpr uint64_t kAmpleSample = 64 << 20;

// Reads a shard, and learns nothing.
class ShardReader : public SectionSink {
 public:
  ShardReader(const TrainingPlan& plan, Shard shard) : passes_(plan.passes) {
    InputOptions options = plan.reading;
    options.remark = {};
    options.shard = std::move(shard);
    options.shard.admits = [&](uint64_t file) {
      end_file();
      file_ = file;
      return true;
    };
    read_text(plan.inputs, options, *this);
    end_file();
  }

  ShardFiles files;
  uint64_t bytes = 0;

 private:
  void separate(Section& section) override { section.hasher.add(kSeparator); }
  void take(Section& section, std::string_view piece) override { section.hasher.add(piece); }
  void end_section(const std::string& /*month*/, Section& section) override {
    const Fingerprint& text = files.fingerprints.emplace_back(section.hasher.fingerprint(passes_));
    if (files.texts.empty() || files.texts.back().file != file_) files.texts.push_back({0, file_});
    files.texts.back().digest += text.digest;
    bytes += text.length;
  }

  uint32_t passes_;
  uint64_t file_ = 0;
};

}  // namespace

uint64_t digest_of_files(const TrainingPlan& plan, bool with_times) {
  uint64_t digest = 0;
  for (const StoredFile& file : list_files(plan.inputs)) {
    if (!file.size)
      throw UsageError("{}: every rank reads the input, so it cannot be a pipe; save it to a file",
                       name_inputs({&file.path, 1}));
    const int64_t time =
        with_times ? std::filesystem::last_write_time(file.path).time_since_epoch().count() : 0;
    digest = checksum(std::format("{} {} {}", *file.size, time, file.path), digest);
  }
  return digest;
}

Sample sample_for(const TrainingPlan& plan, const Settings& settings, uint32_t ranks) {
  uint64_t stored = 1;
  for (const StoredFile& file : list_files(plan.inputs)) stored += file.size.value_or(0);

  // The other methods join whole categories, so shards that begin with few drift apart. But they
  // heed no predictions, so their sample can do with the cheapest.
  const bool is_auto = settings.compose.method == Composition::Method::kAuto;
  Sample sample{{}, settings};
  if (!is_auto) {
    sample.settings.left = 1;
    sample.settings.right = sample.settings.order = 0;
    sample.settings.rate = 0.5;
  } else if (settings.order == 0) {
    sample.settings.order = Settings{}.order;  // the counts tell which length fits
  }
  const uint64_t parts = is_auto ? 8 : 4;
  const uint64_t wanted =
      std::clamp(stored / parts, kLeastSample, std::max(kAmpleSample, stored / ranks / parts));

  // Files hold less text than their size if months or fields are selected.
  uint32_t& count = sample.shard.count = std::max<uint64_t>(stored / wanted, 1);
  while (count > 1 && ShardReader(plan, sample.shard).bytes < wanted / 2) count /= 2;
  return sample;
}

// Each doubling of the text makes a few more stretches easy, until the budget is full.
uint32_t lengthenings_for_whole(const Model& sample, uint32_t times) {
  if (sample.settings().compose.method != Composition::Method::kAuto) return 0;
  return fitting_step(*sample.records().lengths, 0.027F * std::min(std::log2(times), 6.0));
}

ShardFiles read_shard_files(const TrainingPlan& plan, Shard shard) {
  shard.whole_files = true;
  return ShardReader(plan, std::move(shard)).files;
}

std::vector<uint64_t> copies_among(std::vector<ShardFiles::Text> texts) {
  std::ranges::sort(texts);
  std::vector<uint64_t> copies;
  for (size_t i = 1; i < texts.size(); ++i)
    if (texts[i].digest == texts[i - 1].digest) copies.push_back(texts[i].file);
  std::ranges::sort(copies);
  return copies;
}

}  // namespace catena
