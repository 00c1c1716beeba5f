#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "engine/input/text_input.h"
#include "engine/model/history.h"
#include "engine/model/records.h"
#include "engine/model/state.h"
#include "store/checkpoints/store.h"

namespace catena {

// One whole checkpoint of a model, for reading. Any number of threads may share it.
class Model {
 public:
  explicit Model(const std::filesystem::path& path);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const State& state() const { return state_; }
  const Settings& settings() const { return state_.settings; }
  const Stream& stream() const { return state_.stream; }
  const Bookmark& bookmark() const { return state_.bookmark; }
  const Records& records() const { return *records_; }
  const Vocabulary& vocabulary() const { return records_->vocabulary; }
  const EdgeGraph& graph() const { return records_->graph; }

  std::vector<std::string> log(std::string_view name) const;
  // The same, holding one entry at a time.
  void visit_log(std::string_view name, const std::function<void(std::string)>& visit) const;
  std::vector<HistoryPoint> history() const;
  std::vector<MonthScore> month_scores() const;

  // In characters, or in bytes if the model learns bytes.
  uint32_t length_of(std::string_view text) const;

  // `options` as this model must read its input. Throws UsageError if they contradict it.
  InputOptions reading(InputOptions options) const;

 protected:
  Model(Store store, const SettingValues& asked);

  std::variant<Snapshot, Store> files_;
  State state_;
  std::optional<Records> records_;
  bool is_upgraded_ = false;

 private:
  void attach(const SettingValues& asked);
};

// What a front end tells the user when a writer upgrades a model.
inline constexpr std::string_view kUpgradeRemark =
    "upgrading the model to format 2, which Catena 0.1 cannot read";

// A model that can learn. It is created if the store holds none; `asked` sets or changes settings.
class MutableModel : public Model {
 public:
  explicit MutableModel(Store store, const SettingValues& asked = {})
      : Model(std::move(store), asked) {}

  using Model::bookmark;
  using Model::records;
  using Model::state;
  using Model::stream;
  State& state() { return state_; }
  Records& records() { return *records_; }
  Stream& stream() { return state_.stream; }
  Bookmark& bookmark() { return state_.bookmark; }
  Store& store() { return std::get<Store>(files_); }

  // Whether the files are in an earlier format, which the next checkpoint will replace.
  bool is_upgraded() const { return is_upgraded_; }
  void checkpoint();
  void checkpoint_afresh();
};

}  // namespace catena
