#include "engine/upkeep/forget.h"

#include <algorithm>
#include <map>

#include "engine/contexts/occurrences.h"
#include "engine/learning/learner.h"
#include "engine/model/budget.h"
#include "engine/model/record_kinds.h"
#include "engine/model/removal.h"
#include "engine/upkeep/patterns.h"
#include "engine/upkeep/recovery.h"
#include "engine/upkeep/secret.h"

namespace catena {
namespace {

// How a category that stays can be laid against the secret.
struct Contact {
  bool inside;
  std::vector<uint32_t> ends;
  std::vector<uint32_t> beginnings;
};
using Contacts = std::map<CategoryId, Contact>;

Contacts contacts_of(const Vocabulary& vocabulary, const Secret& secret) {
  Contacts contacts;
  vocabulary.for_each([&](CategoryId id) {
    const std::string_view text = vocabulary.text(id);
    Contact contact{secret.contains(text), secret.ends_of(text), secret.beginnings_of(text)};
    if (!contact.ends.empty() || !contact.beginnings.empty()) contacts[id] = std::move(contact);
  });
  return contacts;
}

// Whether an edge could lead from one piece of the secret to another.
bool links(const Contact& predictor, int position, const Contact& target) {
  if (std::abs(position) > 1) return predictor.inside && target.inside;
  const auto& ends = (position < 0 ? predictor : target).ends;
  const auto& beginnings = (position < 0 ? target : predictor).beginnings;
  return std::ranges::find_first_of(ends, beginnings) != ends.end();
}

void unlink(EdgeGraph& graph, const Contacts& contacts,
            const std::function<int(uint32_t group)>& position_of) {
  for (const auto& [id, contact] : contacts) {
    if (static_cast<uint64_t>(id) >= graph.id_limit()) break;
    for (uint32_t index = 0; index < graph.groups_per_category(); ++index) {
      const Contact& predictor = contact;
      graph.retarget(graph.groups(id)[index], [&](CategoryId target) {
        const auto found = contacts.find(target);
        const bool goes =
            found != contacts.end() && links(predictor, position_of(index), found->second);
        return goes ? kNoCategory : target;
      });
    }
  }
}

// The stream holds text as it is, so an unfinished document is ended first.
void end_document(MutableModel& model) {
  Bookmark& bookmark = model.bookmark();
  const bool first_pass = !bookmark.in_document || bookmark.fingerprints.front().passes == 1;
  Learner(model).end_document({.counts = first_pass, .composes = first_pass});
  bookmark.in_document = false;
}

// These hold no text.
void erase(kind::Clock, MutableModel&, const Secret&) {}
void erase(kind::Fitted, MutableModel&, const Secret&) {}

void erase(kind::Patterns, MutableModel& model, const Secret& secret) {
  erase_from_patterns(model.records().patterns, secret);
}

void erase(kind::Categories, MutableModel& model, const Secret& secret) {
  const Vocabulary& vocabulary = model.vocabulary();
  remove_categories(model.records(), model.stream(), [&](CategoryId id) {
    const std::string_view own = vocabulary.text(id);
    return secret.has_distinctive_part(own) ||
           (secret.contains(own) && !vocabulary[id].is_primitive());
  });
}

void erase(kind::Edges, MutableModel& model, const Secret& secret) {
  const Contacts contacts = contacts_of(model.vocabulary(), secret);
  for (EdgeGraph* graph : model.records().graphs()) {
    unlink(*graph, contacts, [&](uint32_t group) {
      return graph == &model.graph() ? model.settings().position_of(group) : -1;
    });
  }
}

// These stay: they keep the lines that held the secret from being learned again.
void erase(kind::Lines, MutableModel&, const Secret&) {}

void erase(kind::Counts, MutableModel& model, const Secret& secret) {
  Counts& counts = model.records().counts;
  counts.prune([&](uint32_t table, ContextBytes context, std::span<Successor> successors) {
    const uint32_t length = counts.length_of(table);
    std::array<char, kMaxOrder + 1> ngram;
    write_text(context, length, ngram.data());
    for (auto& [byte, count] : successors) {
      ngram[length] = static_cast<char>(byte);
      if (secret.has_distinctive_part({ngram.data(), length + 1})) count = 0;
    }
  });
}

// Whether the counts lack some part of the text. False if the model keeps none.
bool is_uncounted(const Counts& counts, std::string_view text) {
  // The longest parts that a table is for.
  size_t size = std::min<size_t>(counts.order() + 1, text.size());
  while (size > 0 && !stored_count_of(counts, text.substr(0, size))) --size;
  for (size_t at = 0; size > 0 && at + size <= text.size(); ++at)
    if (stored_count_of(counts, text.substr(at, size)) == 0) return true;
  return false;
}

// Any model guesses a few characters of anything, and some ordinary words.
bool gives_away(const Secret& secret, Run run) {
  constexpr size_t kFewCharacters = 5, kFewWords = 24;
  return secret.unusual_characters(run.begin, run.end) > kFewCharacters ||
         secret.characters(run.begin, run.end) > kFewWords;
}

// Removes the secret's distinctive parts and tries to produce it. Wherever that still goes too
// well, a shorter part is removed too, and it tries again.
void erase_until_unknown(MutableModel& model, Secret& secret, const InputTick& on_progress,
                         Forgotten& gone) {
  constexpr int kRounds = 8;
  for (int round = 0; round < kRounds && !gone.is_gone; ++round) {
    for_each_kind_with_progress(model.records(), on_progress,
                                [&](auto kind) { erase(kind, model, secret); });
    gone.is_gone = true;
    gone.longest_run = 0;
    for (const Run run : runs_produced(model, secret.text())) {
      gone.longest_run =
          std::max<uint64_t>(gone.longest_run, secret.characters(run.begin, run.end));
      if (!gives_away(secret, run)) continue;
      gone.is_gone = false;
      secret.add_rarest_part(run.begin, run.end, round < 2 ? 3 : round < 5 ? 2 : 1);
    }
  }
}

void erase(MutableModel& model, std::string_view text, const InputTick& on_progress,
           Forgotten& gone) {
  end_document(model);
  const Records& records = model.records();
  Secret secret(model, text);
  gone.uncounted = is_uncounted(records.counts, text);
  gone.categories = records.vocabulary.size();
  gone.edges = records.graph.size();
  gone.counts = records.counts.size();
  gone.is_gone = false;
  erase_until_unknown(model, secret, on_progress, gone);
  gone.categories -= records.vocabulary.size();
  gone.edges -= records.graph.size();
  gone.counts -= records.counts.size();
}

}  // namespace

Forgotten forget(const std::filesystem::path& path, std::string_view text,
                 const InputTick& on_progress) {
  if (text.empty()) throw UsageError("the text to forget is empty");
  Forgotten gone;
  gone.files = compact(path, [&](MutableModel& model) {
    std::string learned(text);
    for (size_t at = 0; !model.settings().bytes && (at = learned.find("\r\n", at)) != text.npos;)
      learned.erase(at, 1);
    erase(model, learned, on_progress, gone);
  });
  // Tasks come second, so that a model in use is refused before anything has changed.
  gone.tasks = tasks::forget(path, text);
  if (!gone.tasks.changed.empty() || !gone.tasks.removed.empty())
    gone.files.bytes_after = compact(path).bytes_after;
  return gone;
}

}  // namespace catena
