#include "engine/training/cluster/shard_survey.h"

#include <format>

#include "engine/input/files.h"
#include "engine/learning/aimed_length.h"
#include "store/error.h"
#include "store/files/format.h"

namespace catena {
namespace {

constexpr uint64_t kLeastSample = 64 << 10;
constexpr uint64_t kAmpleSample = 64 << 20;

class Marker : public StrandSink {
 public:
  // Reads a shard, as if in the plan's last pass.
  Marker(const TrainingPlan& plan, Shard shard) : passes_(plan.passes) {
    InputOptions options = plan.reading;
    options.shard = shard;
    read_text(plan.inputs, options, *this);
    end_file();
  }

  std::vector<Mark> marks;
  uint64_t bytes = 0;

 private:
  void separate(Strand& strand) override { strand.print.add(kSeparator); }
  void take(Strand& strand, std::string_view piece) override { strand.print.add(piece); }
  void end_strand(const std::string& /*month*/, Strand& strand) override {
    marks.push_back(strand.print.mark(passes_));
    bytes += strand.print.length();
  }

  uint32_t passes_;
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
  while (count > 1 && Marker(plan, sample.shard).bytes < wanted / 2) count /= 2;
  return sample;
}

// Each doubling of the text makes a few more stretches easy, until the budget is full.
uint32_t lengthenings_for_whole(const Model& sample, uint32_t times) {
  if (sample.settings().compose.method != Composition::Method::kAuto) return 0;
  return fitting_step(*sample.records().lengths, 0.027F * std::min(std::log2(times), 6.0));
}

std::vector<Mark> marks_of_cut_file(const TrainingPlan& plan, Shard shard) {
  shard.cut_files_only = true;
  return Marker(plan, shard).marks;
}

}  // namespace catena
