#include "engine/training/resume/prefix_scan.h"

#include <algorithm>
#include <iterator>

#include "engine/input/files.h"
#include "engine/input/months.h"
#include "store/error.h"

namespace catena {

// Must add the same fingerprints to its index as training stores. Otherwise a repeat of an
// interrupted run, which finds the stored ones, would skip other text than the first run did.
class PrefixScan::Scanner : public SectionSink {
 public:
  Scanner(PrefixScan& scan, const Model& model, Bookmark interrupted, const InputOptions& options,
          uint32_t pass, const std::function<void()>& on_tick)
      : scan_(scan),
        options_(options),
        pass_(pass),
        on_tick_(on_tick),
        months_(options.months, options.skip_months),
        learned_(model, pass),
        interrupted_(std::move(interrupted)) {}

  // Whether what was thrown came from `on_tick`.
  bool is_ticking() const { return ticking_; }

  void end_file() override {
    SectionSink::end_file();
    scan_.last_file_ = document_.origin;
    scan_.departs_ = scan_.departs_ || (has_new_text_ && interrupted_.last_digest != 0);
    if (undated_.hasher.length() == 0) return;
    if (!selects_records(options_)) learned_.add(undated_.hasher.fingerprint(pass_));
    undated_ = {};
  }

 private:
  bool is_dated() const { return !options_.date_field.empty(); }

  void tick(const InputProgress& /*progress*/) override {
    ticking_ = true;
    on_tick_();
    ticking_ = false;
  }

  void separate(Section& section) override { take(section, kSeparator); }
  void take(Section& section, std::string_view piece) override {
    section.follow(piece, {&bookmarked(), &learned_});
  }
  void take_undated(std::string_view piece) override {
    if (is_dated()) undated_.follow(piece, {&learned_});
  }

  // If the records so far were learned without their dates, every month's are known.
  void end_document() override {
    if (!is_dated() || undated_.has_grown()) return;
    for (auto& [month, section] : sections_) section.known = section.hasher.fingerprint(pass_);
  }

  void end_section(const std::string& month, Section& section) override {
    if (!months_.admits(month)) return;
    const uint16_t number = month_number(month, options_);
    const Fingerprint& known = section.known;
    if (known.length > 0) {
      scan_.prefixes_.push_back({known.length, number,
                                 static_cast<uint32_t>(document_.origin.number),
                                 static_cast<uint32_t>(known.digest)});
    }
    has_new_text_ = has_new_text_ || section.has_grown();
    if (known.digest == interrupted_.last_digest) interrupted_.last_digest = 0;

    // Where a run happened to be interrupted must not decide what is skipped of later files.
    std::vector<Fingerprint>& bookmark = interrupted_.fingerprints;
    if (const auto at = find_in_bookmark(bookmark, known, pass_, number); at != bookmark.end()) {
      bookmark.erase(at);
      bookmarked_.clear();
    }
    for (const Fingerprint& text : section.fingerprints(pass_, options_)) learned_.add(text);
  }

  // How far the interrupted run may have come in the present document's section.
  const FingerprintIndex& bookmarked() {
    const auto [at, is_new] = bookmarked_.try_emplace(month_number(document_.month, options_));
    if (!is_new) return at->second;
    for (const Fingerprint& text : interrupted_.fingerprints)
      if (text.passes >= pass_ && text.may_be_of(at->first)) at->second.add(text);
    return at->second;
  }

  PrefixScan& scan_;
  const InputOptions& options_;
  uint32_t pass_;
  const std::function<void()>& on_tick_;
  bool ticking_ = false;
  MonthSelection months_;
  FingerprintIndex learned_;
  Bookmark interrupted_;                             // what has not been met of it
  std::map<uint16_t, FingerprintIndex> bookmarked_;  // the same, by month
  Section undated_;
  bool has_new_text_ = false;
};

PrefixScan::PrefixScan(const Model& model, Bookmark interrupted,
                       std::span<const std::string> inputs, const InputOptions& options,
                       uint32_t pass, const std::function<void()>& on_tick) {
  std::vector<std::string> files;
  std::ranges::remove_copy_if(inputs, std::back_inserter(files), is_pipe);
  if (files.empty()) return;

  InputOptions reading = options;
  reading.remark = {};
  // A file that was learned with no dates is known only with all its months. But a shard's
  // blocks are dealt from the months selected.
  if (!options.date_field.empty() && options.shard.count == 1)
    reading.months = reading.skip_months = "";

  Scanner scanner(*this, model, std::move(interrupted), options, pass, on_tick);
  try {
    read_text(files, reading, scanner);
  } catch (const Error&) {
    if (scanner.is_ticking()) throw;
    failure_ = std::current_exception();  // the pass itself will come to it, and report it
  }
  scanner.end_file();
}

KnownPrefix PrefixScan::prefix_of(const Document& document, uint16_t month) const {
  if (failure_ && document.origin > last_file_) std::rethrow_exception(failure_);
  const uint64_t file = document.origin.number;
  for (auto at = std::ranges::lower_bound(prefixes_, file, {}, &KnownPrefix::file);
       at != prefixes_.end() && at->file == file; ++at)
    if (at->month == month) return *at;
  return {};
}

}  // namespace catena
