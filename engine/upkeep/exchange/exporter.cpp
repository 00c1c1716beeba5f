#include "engine/model/budget.h"
#include "engine/model/model.h"
#include "engine/model/record_kinds.h"
#include "engine/upkeep/exchange/exchange.h"
#include "engine/upkeep/exchange/item_stream.h"
#include "engine/upkeep/patterns.h"
#include "store/catalogue/message.h"
#include "store/files/format.h"

namespace catena {
namespace {

using Item = schema::ExportItem;

// Items stay near this size.
constexpr uint64_t kItemBytes = uint64_t{1} << 20;

// Takes the share of a part that has been written.
using OnShare = std::function<void(double)>;

void write_header(const Model* model, Item::Header::Builder header) {
  header.setMagic(std::string(kExportMagic));
  header.setFormat(kFormatVersion);
  if (model == nullptr) return;
  header.setState(Message(encode(model->state())).root<schema::State>());
  const Records& records = model->records();
  header.setEpisodes(records.clock->episodes);
  header.setCharacters(records.clock->characters);
  header.setPeriodStart(records.clock->period_start);
  auto outcomes = header.initOutcomes(records.outcomes.size());
  for (unsigned i = 0; i < outcomes.size(); ++i)
    outcomes.set(i, std::bit_cast<uint16_t>(records.outcomes[i]));

  auto fitted = header.initFitted(records.fitted().size());
  for (unsigned i = 0; const auto& [name, values] : records.fitted()) {
    fitted[i].setName(std::string(name));
    fitted[i++].setValues({values.data(), values.size()});
  }
  header.setLengthenings(records.lengths->lengthenings);
  header.setHoldsLength(records.lengths->held != 0);
  header.setBytesCounted(records.counts.totals().bytes);
  header.setCountsPruned(records.counts.totals().pruned != 0);
}

void write_group(const EdgeGraph& graph, const EdgeGroup& group,
                 schema::ExportCategory::Group::Builder to) {
  to.setRating(group.rating);
  const Edges edges = graph.edges(group);
  if (edges.size == 0) return;
  auto targets = to.initTargets(edges.size);
  auto weights = to.initWeights(edges.size);
  for (uint32_t i = 0; i < edges.size; ++i) {
    targets.set(i, static_cast<uint32_t>(edges.targets[i]));
    weights.set(i, edges.weights[i]);
  }
}

void write_category(const Records& records, CategoryId id, schema::ExportCategory::Builder to) {
  const EdgeGraph& followers = records.followers;
  if (static_cast<uint64_t>(id) < followers.id_limit())
    write_group(followers, *followers.groups(id), to.initFollowers());
  const Category& category = records.vocabulary[id];
  to.setText(as_data(records.vocabulary.text(id)));
  to.setSplit(category.split);
  to.setCreated(category.created);
  to.setLastSeen(category.last_seen);
  to.setFrequency(category.frequency);
  to.setRecent(category.recent);
  auto groups = to.initGroups(records.graph.groups_per_category());
  for (unsigned i = 0; i < groups.size(); ++i)
    write_group(records.graph, records.graph.groups(id)[i], groups[i]);
}

uint64_t rough_size(const Records& records, CategoryId id) {
  uint64_t bytes = 256 + records.vocabulary[id].bytes;
  for (uint32_t i = 0; i < records.graph.groups_per_category(); ++i)
    bytes += 32 + 6 * records.graph.groups(id)[i].size;
  return bytes;
}

// These two are in the header, and edges are written with their categories.
void write(kind::Clock, const Records&, ItemWriter&, const OnShare&) {}
void write(kind::Fitted, const Records&, ItemWriter&, const OnShare&) {}
void write(kind::Edges, const Records&, ItemWriter&, const OnShare&) {}

void write(kind::Patterns, const Records& records, ItemWriter& writer, const OnShare&) {
  const PatternTable& table = records.patterns;
  if (table.totals().last_id == 0) return;
  const std::vector<PatternRef> all = table.all();
  std::span<const PatternRef> rest = all;
  do {
    const auto some = rest.first(std::min<size_t>(rest.size(), 64));
    rest = rest.subspan(some.size());
    writer.write([&](Item::Builder item) { export_patterns(table, some, item.initPatterns()); });
  } while (!rest.empty());
}

void write(kind::Categories, const Records& records, ItemWriter& writer, const OnShare& on_share) {
  const uint64_t limit = records.vocabulary.id_limit();
  for (uint64_t first = 1, end = 1; first < limit; first = end) {
    for (uint64_t bytes = 0; end < limit && bytes < kItemBytes; ++end)
      bytes += rough_size(records, CategoryId(end));
    writer.write([&](Item::Builder item) {
      auto list = item.initCategories(end - first);
      for (uint64_t id = first; id < end; ++id)
        write_category(records, CategoryId(id), list[id - first]);
    });
    on_share(static_cast<double>(end) / limit);
  }
}

void write(kind::Counts, const Records& records, ItemWriter& writer, const OnShare& on_share) {
  const Counts& counts = records.counts;
  uint64_t done = 0;
  for (uint32_t table = 0; table < counts.tables(); ++table) {
    const uint32_t length = counts.length_of(table);
    std::vector<char> texts(kItemBytes + kMaxOrder);
    std::string more_successors, bytes;
    std::vector<uint32_t> numbers;
    uint64_t left = counts.contexts(table);
    counts.walk(table, [&](ContextBytes context, Counts::Entry entry) {
      const size_t before = bytes.size();
      counts.for_each_successor(entry, [&](uint8_t byte, uint32_t count) {
        bytes += static_cast<char>(byte);
        numbers.push_back(count);
      });
      write_text(context, length, &texts[more_successors.size() * length]);
      more_successors += static_cast<char>(bytes.size() - before - 1);
      if (--left > 0 && bytes.size() < kItemBytes / kMaxOrder) return;
      writer.write([&](Item::Builder item) {
        auto to = item.initContexts();
        to.setLength(length);
        to.setStartLines(table == counts.line_start_table());
        to.setAll(counts.contexts(table));
        to.setTexts(as_data({texts.data(), more_successors.size() * length}));
        to.setMoreSuccessors(as_data(more_successors));
        to.setBytes(as_data(bytes));
        to.setCounts({numbers.data(), numbers.size()});
      });
      on_share(static_cast<double>(done += bytes.size()) / counts.size());
      more_successors = bytes = "";
      numbers.clear();
    });
  }
}

void write(kind::Lines, const Records& records, ItemWriter& writer, const OnShare&) {
  const LineHashes& lines = records.lines;
  for (uint64_t first = 0, end = 0; first < lines.size(); first = end) {
    end = std::min(first + kItemBytes / sizeof(LineHashes::Hash), lines.size());
    writer.write([&](Item::Builder item) {
      auto to = item.initLines();
      to.setIndexed(std::min(lines.indexed_size(), end));
      auto hashes = to.initHashes(end - first);
      for (uint64_t at = first; at < end; ++at) hashes.set(at - first, lines[at]);
    });
  }
}

void write_pieces(std::string_view name, std::string_view bytes,
                  Item::Piece::Builder (Item::Builder::*init)(), ItemWriter& writer) {
  do {
    const std::string_view part = bytes.substr(0, kItemBytes);
    bytes.remove_prefix(part.size());
    writer.write([&](Item::Builder item) {
      auto piece = (item.*init)();
      piece.setName(as_data(name));
      piece.setBytes(as_data(part));
      piece.setContinues(!bytes.empty());
    });
  } while (!bytes.empty());
}

}  // namespace

void export_model(const std::filesystem::path& path, const ByteSink& sink,
                  const InputTick& on_progress) {
  MutableModel model(Store::scratch(path));
  const Store& store = model.store();
  ItemWriter writer(sink);
  writer.write([&](Item::Builder item) {
    write_header(store.is_new() ? nullptr : &model, item.initHeader());
  });
  uint64_t done = 0;
  for_each_kind([&](auto kind) {
    const uint64_t size = counted_bytes(kind, model.records());
    write(kind, model.records(), writer, [&](double share) {
      on_progress({done + static_cast<uint64_t>(share * size), counted_bytes(model.records())});
    });
    done += size;
  });
  for (const std::string& name : store.log_names()) {
    for (const std::string& entry : store.log(name))
      write_pieces(name, entry, &Item::Builder::initLogEntry, writer);
  }
  for (const auto& [key, value] : store.values())
    write_pieces(key, value, &Item::Builder::initValue, writer);
  writer.finish();
}

}  // namespace catena
