#include "engine/training/cluster/job.h"

#include <format>

#include "engine/training/cluster/input_scan.h"
#include "engine/training/cluster/rank_folder.h"
#include "engine/training/trainer.h"
#include "engine/upkeep/merge/merge.h"
#include "engine/upkeep/merge/shared_vocabulary.h"
#include "store/files/directory.h"
#include "store/files/format.h"

namespace catena {
namespace {

namespace fs = std::filesystem;

// Of what decides the model. The budget is left out, so that a job short of memory can go on with
// less. Copies of a file differ in their times, so ranks compare digests without them.
uint64_t digest_of(const Job& job, uint32_t ranks, bool with_times) {
  const TrainingPlan& plan = job.plan;
  const InputOptions& reading = plan.reading;
  std::string options =
      std::format("{} {} {} {}|{}|{}|{}|{}|{}|{}", ranks, plan.passes, plan.compose_every_pass,
                  job.vocabulary.value_or(""), reading.encoding, reading.fields, reading.date_field,
                  reading.date_format, reading.months, reading.skip_months);
  options += std::format("|{}", reading.columns);
  for (const auto& [name, value] : job.settings)
    if (name != "memory") options += std::format("|{}={}", name, value);
  return checksum(options, digest_of_files(plan, with_times));
}

fs::path folder_of(const Job& job) {
  const fs::path model = job.model.has_filename() ? job.model : job.model.parent_path();
  return (job.scratch.empty() ? model : job.scratch / model.filename()).string() + ".ranks";
}

// A rank's children are those whose numbers have one more bit set, below all of its own.
std::vector<uint32_t> children_of(uint32_t rank, uint32_t ranks) {
  std::vector<uint32_t> children;
  for (uint32_t bit = 1; (rank & bit) == 0 && rank + bit < ranks; bit *= 2)
    children.push_back(rank + bit);
  return children;
}

class Rank {
 public:
  Rank(const Job& job, Peers& peers)
      : job_(job),
        peers_(peers),
        rank_(peers.rank()),
        parent_(rank_ & (rank_ - 1)),
        children_(children_of(rank_, peers.size())),
        folder_(folder_of(job), rank_, digest_of(job, peers.size(), true)) {}

  std::optional<HistoryPoint> run() {
    // Where an earlier run stopped: how many children's models are in ours, if ours is whole.
    std::optional<size_t> taken;
    for (size_t count = 0; count <= children_.size(); ++count)
      if (is_model(result(count))) taken = count;

    const bool has_work = take_orders(taken.value_or(0));
    find_copies();
    if (has_work) {
      pass_vocabulary_down(taken.value_or(0));
      if (!taken) learn_shard();
      merge_up(taken.value_or(0));
    }

    // A parent may lose its disk, so everything stays until the model is safe.
    if (rank_ > 0) peers_.receive(parent_);
    for (const uint32_t child : children_) peers_.send(child, "");
    folder_.clear();
    return rank_ == 0 ? status_ : std::nullopt;
  }

 private:
  // Our shard, merged with the models of so many children.
  std::string result(size_t children) const { return folder_ / std::format("merged-{}", children); }
  std::string vocabulary() const { return folder_ / "vocabulary"; }

  // A rank is sent the job's digest, or nothing if its model is in an ancestor's already. Returns
  // whether this one has work to do.
  bool take_orders(size_t taken) {
    const std::string own = std::to_string(digest_of(job_, peers_.size(), false));
    const std::string order = rank_ == 0 ? own : peers_.receive(parent_);
    if (!order.empty() && order != own)
      throw Error(
          "its input files or options differ from those of rank {}; every machine must have the "
          "same files under the same names",
          parent_);
    for (size_t i = 0; i < children_.size(); ++i) peers_.send(children_[i], i < taken ? "" : order);
    return !order.empty();
  }

  // Each rank reads the files that begin in its shard. Their digests go up the tree, and the list
  // of copies comes down.
  void find_copies() {
    if (peers_.size() == 1) return;  // training finds them itself
    announce("looking for copies");
    TrainingPlan plan = job_.plan;
    plan.reading.bytes = learns_bytes();
    ShardFiles own = read_shard_files(plan, {rank_, peers_.size()});
    fingerprints_ = std::move(own.fingerprints);
    for (const uint32_t child : children_)
      own.texts.append_range(receive_list<ShardFiles::Text>(child));
    if (rank_ > 0) send_list(parent_, own.texts);
    copies_ = rank_ > 0 ? receive_list<uint64_t>(parent_) : copies_among(std::move(own.texts));
    for (const uint32_t child : children_) send_list(child, copies_);
  }

  // A vocabulary may decide it, and only rank 0 is sure to have that.
  bool learns_bytes() {
    const bool bytes = rank_ > 0         ? !peers_.receive(parent_).empty()
                       : job_.vocabulary ? Model(*job_.vocabulary).settings().bytes
                                         : new_settings(job_.settings).bytes;
    for (const uint32_t child : children_) peers_.send(child, bytes ? "bytes" : "");
    return bytes;
  }

  template <class Item>
  void send_list(uint32_t to, const std::vector<Item>& items) {
    peers_.send(to, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
  }

  template <class Item>
  std::vector<Item> receive_list(uint32_t from) {
    const std::string message = peers_.receive(from);
    std::vector<Item> items(message.size() / sizeof(Item));
    std::ranges::copy(message, reinterpret_cast<char*>(items.data()));
    return items;
  }

  void pass_vocabulary_down(size_t taken) {
    if (rank_ > 0) {
      receive_model(peers_, parent_, vocabulary());
    } else if (!is_model(vocabulary())) {
      make_vocabulary();
    }
    for (size_t i = children_.size(); i-- > taken;) send_model(peers_, children_[i], vocabulary());
  }

  void make_vocabulary() {
    if (job_.vocabulary)
      return open_with_vocabulary(vocabulary(), Model(*job_.vocabulary), job_.settings)
          ->checkpoint();

    announce("learning the vocabulary");
    const Settings settings = new_settings(job_.settings);
    const Sample sample = sample_for(job_.plan, settings, peers_.size());
    const std::string path = folder_ / "sample";
    {
      MutableModel model(Store::open(path), values_of(sample.settings));
      TrainingPlan plan = job_.plan;
      plan.passes = 1;
      plan.reading.shard = sample.shard;
      train(model, plan);
      const auto bare = open_with_vocabulary(vocabulary(), model, values_of(settings));
      bare->records().lengths->lengthenings = lengthenings_for_whole(model, sample.shard.count);
      bare->checkpoint();
    }
    fs::remove_all(path);
  }

  void learn_shard() {
    announce("learning the shards");
    const std::string path = folder_ / "shard";
    {
      const auto model = open_with_vocabulary(path, Model(vocabulary()), job_.settings);
      TrainingPlan plan = job_.plan;
      plan.reading = model->reading(plan.reading);
      plan.reading.shard = {rank_, peers_.size()};
      plan.reading.shard.admits = [&](uint64_t file) {
        return !std::ranges::binary_search(copies_, file);
      };
      train(*model, plan);
      // No rank has the fingerprint of a file that was cut, and the merged model needs it.
      const FingerprintIndex learned(*model, plan.passes);
      std::erase_if(fingerprints_, [&](const auto& text) { return learned.contains(text.digest); });
      model->store().append(kInputsLog, encode(fingerprints_));
      model->checkpoint();
    }
    rename_path(path, result(0));
  }

  void train(MutableModel& model, const TrainingPlan& plan) const {
    if (!Trainer(model, plan).run({job_.should_stop, job_.on_progress})) throw Stopped();
  }

  void merge_up(size_t taken) {
    const std::string incoming = folder_ / "incoming";
    for (size_t i = taken; i < children_.size(); ++i) {
      announce(std::format("waiting for the model of rank {}", children_[i]));
      receive_model(peers_, children_[i], incoming);
      announce(std::format("merging the model of rank {}", children_[i]));
      const bool is_last = rank_ == 0 && i + 1 == children_.size();
      merge({result(i), incoming}, is_last ? job_.model.string() : result(i + 1));
      fs::remove_all(incoming);
      if (!is_last) fs::remove_all(result(i));
    }
    if (rank_ > 0) send_model(peers_, parent_, result(children_.size()));
    if (peers_.size() == 1) merge({result(0)}, job_.model);
  }

  void merge(const std::vector<std::string>& models, const std::string& out) {
    MergeOptions options;
    if (job_.settings.contains("memory")) options.memory = job_.settings.at("memory");
    options.allow_repeats = true;  // the shards have the fingerprints of copies left out
    options.on_progress = [&](const InputProgress& progress) {
      if (job_.should_stop && job_.should_stop()) throw Stopped();
      if (job_.on_progress) job_.on_progress(progress);
    };
    status_ = merge_models(models, out, options);
  }

  void announce(std::string_view stage) const {
    if (job_.on_stage) job_.on_stage(stage);
  }

  const Job& job_;
  Peers& peers_;
  uint32_t rank_;
  uint32_t parent_;
  std::vector<uint32_t> children_;
  RankFolder folder_;
  std::vector<Fingerprint> fingerprints_;  // of the files that begin in our shard
  std::vector<uint64_t> copies_;
  std::optional<HistoryPoint> status_;
};

}  // namespace

std::optional<HistoryPoint> run_job(const Job& job, Peers& peers) {
  check_inputs(job.plan.inputs, job.plan.reading);
  if (peers.rank() == 0) Store::create(job.model);  // refuses now what it would refuse at the end
  return Rank(job, peers).run();
}

}  // namespace catena
