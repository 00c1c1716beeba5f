#include "engine/upkeep/exchange/importer.h"

#include <algorithm>
#include <utility>

#include "engine/input/files.h"
#include "engine/model/removal.h"
#include "engine/upkeep/exchange/item_stream.h"
#include "engine/upkeep/patterns.h"
#include "engine/upkeep/verify.h"
#include "store/catalogue/message.h"
#include "store/files/directory.h"
#include "store/records/checks.h"

namespace catena {
namespace {

using Item = schema::ExportItem;

State state_of(schema::State::Reader state) {
  capnp::MallocMessageBuilder message;
  message.setRoot(state);
  try {
    return decode_state(to_bytes(message));
  } catch (const Error& error) {
    throw CorruptData("its settings cannot be used: {}", error.what());
  }
}

void take_group(schema::ExportCategory::Group::Reader from, EdgeGraph& graph, EdgeGroup& group) {
  const auto targets = from.getTargets();
  const auto weights = from.getWeights();
  if (targets.size() > kMaxGroupSize || targets.size() != weights.size() ||
      from.getRating() > kMaxRating)
    throw CorruptData("an edge group is out of range");
  graph.move(group, targets.size());
  group.size = targets.size();
  group.rating = from.getRating();
  graph.count_edges(group.size);
  const MutableEdges edges = graph.edit(group);
  for (uint32_t i = 0; i < edges.size; ++i) {
    edges.targets[i] = CategoryId(targets[i]);
    edges.weights[i] = weights[i];
  }
}

void take_lines(Item::Lines::Reader from, LineHashes& lines) {
  for (const LineHashes::Hash hash : from.getHashes()) lines.push_back(hash);
  if (from.getIndexed() < lines.indexed_size() || from.getIndexed() > lines.size() ||
      lines.size() > UINT32_MAX)
    throw CorruptData("its lines are miscounted");
  lines.update_index(from.getIndexed());
}

}  // namespace

void Importer::take(Item::Reader item) {
  if (std::exchange(has_header_, true) == item.isHeader()) throw CorruptData("it needs one header");
  switch (item.which()) {
    case Item::HEADER:
      return take_header(item.getHeader());
    case Item::PATTERNS:
      return import_patterns(item.getPatterns(), records().patterns);
    case Item::CATEGORIES:
      for (const auto category : item.getCategories()) take_category(category);
      return;
    case Item::FREE_IDS:
      return;  // the empty categories say the same
    case Item::CONTEXTS:
      if (!contexts_) throw CorruptData("it has counts that its header rules out");
      return contexts_->take(item.getContexts());
    case Item::STRINGS:
      return take_strings(item.getStrings());
    case Item::LINES:
      return take_lines(item.getLines(), records().lines);
    case Item::LOG_ENTRY:
      return take_piece(item.getLogEntry(), false);
    case Item::VALUE:
      return take_piece(item.getValue(), true);
    default:
      throw CorruptData("it has an item of an unknown kind");
  }
}

Records& Importer::records() {
  if (!model_) throw CorruptData("it has records, but no settings");
  return model_->records();
}

void Importer::take_header(Item::Header::Reader header) {
  if (!header.hasState()) return;
  State state = state_of(header.getState());
  model_.emplace(std::move(store_), values_of(state.settings));
  model_->state() = std::move(state);

  *records().clock = {header.getEpisodes(), header.getCharacters(), header.getPeriodStart()};
  const auto outcomes = header.getOutcomes();
  if (outcomes.size() != records().outcomes.size())
    throw CorruptData("its outcomes are miscounted");
  for (unsigned i = 0; i < outcomes.size(); ++i)
    records().outcomes[i] = std::bit_cast<Outcome>(outcomes[i]);

  Counts& counts = records().counts;
  counts.totals() = {header.getBytesCounted(), header.getCountsPruned() ? 1U : 0U};
  if (header.getFormat() == 1) {
    std::vector<std::string_view> cells;
    for (const auto cell : header.getFormat1Fitted()) cells.push_back(as_view(cell));
    format1::read_fitted(cells, records());
    strings_.emplace(counts.order(), header.getFormat1DistinctBytes());
  } else {
    take_fitted(header);
    contexts_.emplace(counts);
  }
}

void Importer::take_fitted(Item::Header::Reader header) {
  const auto runs = header.getFitted();
  for (unsigned i = 0; const auto& [name, values] : records().fitted()) {
    if (i == runs.size() || as_view(runs[i].getName()) != name ||
        runs[i].getValues().size() != values.size())
      throw CorruptData("its fitted numbers are miscounted");
    for (auto to = values.begin(); const float value : runs[i++].getValues()) *to++ = value;
  }
  records().lengths->lengthenings = header.getLengthenings();
  records().lengths->held = header.getHoldsLength() ? 1 : 0;
}

void Importer::take_strings(Item::Strings::Reader from) {
  const auto bytes = from.getLastBytes();
  const auto counts = from.getCounts();
  const auto children = from.getChildren();
  if (!strings_ || counts.size() != bytes.size() || children.size() != bytes.size())
    throw CorruptData("its counts have the wrong shape");
  for (unsigned i = 0; i < bytes.size(); ++i) strings_->append(bytes[i], counts[i], children[i]);
}

void Importer::take_category(schema::ExportCategory::Reader from) {
  Vocabulary& vocabulary = records().vocabulary;
  EdgeGraph& graph = records().graph;
  const std::string_view text = as_view(from.getText());
  const auto groups = from.getGroups();
  if (text.size() > kMaxCategoryBytes ||
      groups.size() != (text.empty() ? 0 : graph.groups_per_category()))
    throw CorruptData("category {} has the wrong shape", vocabulary.id_limit());

  // Format 1 left gaps between ids. A stand-in fills each until all edges have been read.
  const CategoryId id = records().add_category(text.empty() ? "?" : text, model_->length_of(text),
                                               from.getSplit(), from.getCreated());
  if (text.empty()) gaps_.push_back(id);
  vocabulary[id].last_seen = from.getLastSeen();
  vocabulary[id].frequency = from.getFrequency();
  vocabulary[id].recent = from.getRecent();

  for (unsigned i = 0; i < groups.size(); ++i) take_group(groups[i], graph, graph.groups(id)[i]);
  if (!from.hasFollowers()) return;
  EdgeGraph& followers = records().followers;
  followers.cover(vocabulary.id_limit());
  take_group(from.getFollowers(), followers, *followers.groups(id));
}

void Importer::take_piece(Item::Piece::Reader piece, bool is_value) {
  const std::string_view name = as_view(piece.getName());
  if (is_value ? name.empty() || name.starts_with('.') : !is_plain_name(name))
    throw CorruptData("it has a name that is not allowed");
  pieces_ += as_view(piece.getBytes());
  if (piece.getContinues()) return;
  is_value ? store().put(name, std::move(pieces_)) : store().append(name, pieces_);
  pieces_.clear();
}

MutableModel* Importer::finish() {
  if (!model_) {
    store_.checkpoint("");
    return nullptr;
  }
  strings_ ? strings_->add_to(records().counts) : contexts_->finish();
  if (!gaps_.empty()) {
    check_graphs(std::as_const(records()).graphs(), records().vocabulary);
    for (const Token& token : model_->stream().window)
      if (std::to_underlying(token.category) >= records().vocabulary.id_limit())
        throw CorruptData("the window does not fit the categories");
    remove_categories(records(), model_->stream(),
                      [&](CategoryId id) { return std::ranges::binary_search(gaps_, id); });
  }
  check_model(*model_);
  model_->checkpoint();
  return &*model_;
}

void import_model(const std::string& file, const std::filesystem::path& model,
                  const InputTick& on_progress) {
  Importer importer(Store::create(model));
  try {
    read_items(file, on_progress, [&](Item::Reader item) { importer.take(item); });
    importer.finish();
  } catch (const CorruptData& flaw) {
    throw Error("{}: is damaged: {}; export the model again", name_inputs({&file, 1}), flaw.what());
  }
}

}  // namespace catena
