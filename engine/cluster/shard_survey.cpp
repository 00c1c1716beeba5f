#include "engine/cluster/shard_survey.h"

#include "engine/input/files.h"
#include "engine/learning/aimed_length.h"
#include "store/error.h"
#include "store/format.h"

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
    digest = checksum(fmt::format("{} {} {}", *file.size, time, file.path), digest);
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
  }
  const uint64_t parts = is_auto ? 8 : 4;
  const uint64_t wanted =
      std::clamp(stored / parts, kLeastSample, std::max(kAmpleSample, stored / ranks / parts));

  // Files hold less text than their size if months or fields are selected.
  uint32_t& count = sample.shard.count = std::max<uint64_t>(stored / wanted, 1);
  while (count > 1 && Marker(plan, sample.shard).bytes < wanted / 2) count /= 2;
  return sample;
}

// Matching peaks near one coverage. Each step of length takes about as much from the coverage as
// eight times the text gives to it, until the budget is full.
uint32_t lengthenings_for_whole(const Model& sample, uint32_t times) {
  constexpr double kBestCoverage = 0.58, kCoveragePerStep = 0.13, kMostGrowth = 2;
  constexpr uint32_t kMostSteps = 6;  // longer steps than these need far more coverage
  const Lengths& lengths = *sample.records().lengths;
  if (sample.settings().compose.method != Composition::Method::kAuto) return 0;
  // Just after a step few gaps have been tried, so some are assumed.
  const double assumed = 50.0 * aimed_length(lengths);
  const double scale = sample.settings().order > 0 ? 1 : kUnrankedCoverage;
  const double coverage =
      (lengths.matched / scale + assumed * kBestCoverage) / (lengths.characters + assumed);
  const double steps = lengths.lengthenings + (coverage - kBestCoverage) / kCoveragePerStep +
                       std::min(std::log2(times) / 3, kMostGrowth);
  return std::clamp<double>(std::round(steps), 0, std::max(lengths.lengthenings, kMostSteps));
}

std::vector<Mark> marks_of_cut_file(const TrainingPlan& plan, Shard shard) {
  shard.cut_files_only = true;
  return Marker(plan, shard).marks;
}

}  // namespace catena
