#include "engine/upkeep/verify.h"

#include <kj/exception.h>

#include <format>

#include "engine/model/budget.h"
#include "engine/model/record_kinds.h"
#include "store/catalogue/catalogue.h"
#include "store/files/directory.h"
#include "store/records/checks.h"

namespace catena {
namespace {

uint64_t categories_read(const Model& model) {
  return model.records().clock->episodes + model.stream().window.size() - model.stream().played;
}

void check(kind::Clock, const Model& model) {
  const Clock& clock = *model.records().clock;
  if (clock.episodes >> 48 != 0 || clock.period_start > categories_read(model) ||
      model.records().outcomes.size() != kRecentEpisodes)
    throw CorruptData("the clock is wrong");
}

void check(kind::Patterns, const Model& model) { model.records().patterns.check(); }

void check(kind::Edges, const Model& model) {
  if (model.graph().id_limit() != model.vocabulary().id_limit())
    throw CorruptData("the edge groups do not match the categories");
  check_graphs(model.records().graphs(), model.vocabulary());
}

void check(kind::Counts, const Model& model) { model.records().counts.check(); }

void check(kind::Lines, const Model& model) { model.records().lines.check(); }

void check(kind::Categories, const Model& model) {
  check_vocabulary(model.vocabulary());
  const uint64_t read = categories_read(model);
  model.vocabulary().for_each([&](CategoryId id) {
    const Category& category = model.vocabulary()[id];
    const std::string_view text = model.vocabulary().text(id);
    if (category.characters != model.length_of(text) ||
        category.is_primitive() != (category.characters == 1) ||
        !(model.settings().bytes || text.size() == 1 || is_utf8(text)))
      throw CorruptData("category {} does not fit its text", static_cast<uint32_t>(id));
    if (category.created > read || category.last_seen > read || category.frequency > read ||
        category.recent > category.frequency)
      throw CorruptData("category {} is ahead of the clock", static_cast<uint32_t>(id));
  });
}

void check_stream(const Model& model) {
  const Stream& stream = model.stream();
  const Vocabulary& vocabulary = model.vocabulary();
  const auto fits = [&](const Token& token) {
    if (static_cast<uint64_t>(token.category) >= vocabulary.id_limit()) return false;
    const Category& category = vocabulary[token.category];
    return !category.is_free() && category.bytes == token.bytes &&
           category.characters == token.characters;
  };
  if (!std::ranges::all_of(stream.window, fits) ||
      !(stream.window.empty() ||
        stream.view.behind().ends_with(vocabulary.text(stream.window.back().category))))
    throw CorruptData("the window does not fit the categories");
}

// Within these limits no probability is negative, and no step of the tuner undefined.
void check(kind::Fitted, const Model& model) {
  const Records& records = model.records();
  for (const auto& [name, values] : records.fitted()) {
    if (!std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e9F; }))
      throw CorruptData("a fitted number is out of range");
  }
  const auto usable_row = [&](const auto& row) {
    return row[0].strength == 1 && std::ranges::all_of(row, &Discounts::is_usable);
  };
  const Lengths& lengths = *records.lengths;
  if (!std::ranges::all_of(records.smoothing->rows, usable_row) ||
      std::ranges::any_of(records.line_ends->log_odds,
                          [](float odds) { return std::abs(odds) > 9; }) ||
      std::min({std::ranges::min(records.line_ends->evidence),
                std::ranges::min(records.rank_weights->evidence), std::ranges::min(lengths.targets),
                lengths.all_targets, lengths.samples}) < 0)
    throw CorruptData("a fitted number is out of range");
}

}  // namespace

void check_model(const Model& model, const InputTick& on_progress) {
  for_each_kind_with_progress(model.records(), on_progress, [&](auto kind) { check(kind, model); });
  check_stream(model);
  try {
    model.history();
    model.month_scores();
    for (const std::string& entry : model.log(kInputsLog)) decode_fingerprints(entry);
  } catch (const kj::Exception&) {
    throw CorruptData("an entry of a log is malformed");
  }
}

std::vector<std::string> verify(const std::filesystem::path& path, const InputTick& on_progress) {
  require_model(path);
  std::vector<std::string> problems;
  const auto check = [&](const std::function<void()>& part) {
    try {
      part();
    } catch (const CorruptData& flaw) {
      problems.push_back(std::format("{}: corrupt: {}", path.string(), flaw.what()));
    } catch (const Error& error) {
      problems.emplace_back(error.what());
    }
  };

  std::optional<Store> store;
  check([&] {
    Catalogue(path).check_pages();
    store = Store::scratch(path);
  });
  if (!store) return problems;
  check([&] { store->values(); });
  for (const std::string& name : store->log_names()) check([&] { store->log(name); });
  // Checksums take the first half of the progress, and invariants the second.
  const uint64_t bytes = store->bytes();
  const InputTick report = on_progress ? on_progress : [](const InputProgress&) {};
  for (uint64_t done = 0; const std::string& name : store->region_names()) {
    check([&] { store->region(name).range(0, store->region(name).size()); });
    report({(done += store->region(name).size()) / 2, bytes});
  }
  const auto report_rest = [&](const InputProgress& rest) {
    const double share =
        static_cast<double>(rest.done) / std::max<uint64_t>(rest.total.value_or(0), 1);
    report({static_cast<uint64_t>((1 + share) / 2 * bytes), bytes});
  };
  if (problems.empty()) check([&] { check_model(MutableModel(*std::move(store)), report_rest); });
  return problems;
}

}  // namespace catena
