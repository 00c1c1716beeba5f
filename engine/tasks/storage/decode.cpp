#include <algorithm>
#include <utility>

#include "engine/tasks/storage/codec.h"
#include "schema/capnp_prelude.h"
#include "schema/task.capnp.h"
#include "store/catalogue/message.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

namespace wire = schema::task;

void check(bool sound) {
  if (!sound)
    throw Error("a stored task does not hold together; learn it again with {}",
                option_name("replace"));
}

std::string read(capnp::Data::Reader in) { return std::string(as_view(in)); }

std::vector<std::string> read(capnp::List<capnp::Data>::Reader in) {
  std::vector<std::string> strings;
  for (const auto data : in) strings.push_back(read(data));
  return strings;
}

Classes read_classes(capnp::List<capnp::Data>::Reader in) {
  Classes classes;
  for (const auto name : in) classes.id(as_view(name));
  check(classes.size() >= 2);
  return classes;
}

SparseRows read(wire::Rows::Reader in) {
  SparseRows rows;
  rows.width = in.getWidth();
  const auto columns = in.getColumns();
  const auto values = in.getValues();
  check(columns.size() == values.size());
  rows.entries.resize(columns.size());
  for (size_t i = 0; i < rows.entries.size(); ++i) {
    check(columns[i] < rows.width);
    rows.entries[i] = {columns[i], values[i]};
  }
  for (const uint64_t end : in.getEnds()) rows.ends.push_back(end);
  check(std::ranges::is_sorted(rows.ends));
  check(rows.entries.size() == (rows.ends.empty() ? 0 : rows.ends.back()));
  return rows;
}

Layout read(wire::Layout::Reader in) {
  Layout layout{static_cast<Form>(in.getForm()), read(in.getLabel()),   read(in.getTexts()),
                read(in.getPositive()),          read(in.getNumbers()), read(in.getChoices())};
  if (in.getText().size() > 0) layout.texts = {read(in.getText())};
  for (const auto each : in.getImputations())
    layout.imputations[read(each.getColumn())] = {each.getValue(), each.getIndicator()};
  return layout;
}

Examples read(wire::Examples::Reader in) {
  Examples examples{read(in.getLayout()),
                    {read(in.getColumns()), read(in.getRows())},
                    read(in.getTexts()),
                    read_classes(in.getClasses()),
                    {}};
  for (const uint32_t label : in.getLabels()) {
    check(label < examples.classes.size());
    examples.labels.push_back(label);
  }
  check(examples.labels.size() == examples.size());
  check(examples.texts.empty() || examples.texts.size() == examples.size());
  check(examples.table.names.size() == examples.table.rows.width);
  return examples;
}

Kernel read(wire::Kernel::Reader in) {
  return {static_cast<KernelType>(in.getType()), in.getGamma()};
}

Expansion read(wire::Expansion::Reader in, size_t width, size_t classes) {
  Expansion expansion{read(in.getKernel()), read(in.getBasis()), {}};
  check(expansion.basis.width == width && in.getMachines().size() > 0);
  for (const auto machine : in.getMachines()) {
    const ClassSplit split{machine.getPositive(), machine.getNegative()};
    check(split.positive < classes);
    check(in.getMachines()[0].getNegative() == kRest ? split.negative == kRest
                                                     : split.negative < classes);
    expansion.machines.push_back({split, {}, machine.getBias()});
    for (const auto term : machine.getTerms()) {
      check(term.getRow() < expansion.basis.size());
      expansion.machines.back().terms.push_back({term.getRow(), term.getWeight()});
    }
  }
  return expansion;
}

Hypothesis read(wire::Hypothesis::Reader in, size_t classes) {
  FeatureSpace space{static_cast<FeatureSpace::Kind>(in.getKind()), {}, in.getRows()};
  space.features.reserve(in.getFeatures().size());
  for (const auto each : in.getFeatures())
    space.features.push_back(
        {read(each.getName()), each.getScale(), each.getShift(), each.getRows()});
  Expansion expansion = read(in.getExpansion(), space.features.size() + 1, classes);
  return {std::move(space), std::move(expansion)};
}

template <class Value, class Stored>
std::optional<Value> unless_open(Stored stored) {
  return stored < 0 ? std::nullopt : std::optional(static_cast<Value>(stored));
}

TaskOptions read(wire::TaskOptions::Reader in) {
  return {{unless_open<KernelType>(in.getKernel()), unless_open<double>(in.getCost()),
           unless_open<double>(in.getGamma()), unless_open<bool>(in.getScale()),
           unless_open<bool>(in.getBalance())},
          unless_open<Transfer>(in.getTransfer()),
          unless_open<double>(in.getDivergence()),
          read(in.getSources())};
}

}  // namespace

Header decode_header(std::string_view bytes) {
  Message message(bytes);
  const auto in = message.root<wire::Header>();
  TaskSummary summary;
  summary.layout = read(in.getLayout());
  summary.classes = read_classes(in.getClasses());
  summary.options = read(in.getOptions());
  summary.settings = {read(in.getKernel()), in.getCost(), in.getScale(), in.getBalance()};
  summary.rows = in.getRows();
  summary.rows_when_tuned = in.getRowsWhenTuned();
  summary.features = in.getFeatures();
  summary.highest_index = in.getHighestIndex();
  summary.report = {in.getIterations(), in.getSupportVectors(), in.getObjective(),
                    in.getConverged()};
  summary.mean_extra_bound = in.getMeanExtraBound();
  summary.estimate = {in.getAccuracy(), in.getAccuracyError(), in.getReliable()};
  summary.rows_set_aside = in.getRowsSetAside();
  summary.last_batch = in.getLastBatch();
  summary.from_0_1_0 = !in.hasPriors();
  if (in.hasPriors()) {
    summary.calibration = Calibration{in.getSharpness(), in.getPriorWeight()};
    for (const double prior : in.getPriors()) summary.calibration->priors.push_back(prior);
    check(summary.calibration->priors.size() == summary.classes.size());
  }
  for (const auto note : in.getContributions())
    summary.contributions.push_back({read(note.getName()), read(note.getPassedOver()),
                                     note.getShare(), note.getDivergence(), note.getRows(),
                                     note.getSupportVectors()});
  return {std::move(summary), read(in.getOwn()), read(in.getBorrowedFrom())};
}

Source decode_source(std::string_view bytes) {
  Message message(bytes);
  const auto in = message.root<wire::Source>();
  Examples samples = read(in.getSamples());
  Hypothesis hypothesis = read(in.getHypothesis(), samples.classes.size());
  return {std::move(hypothesis), std::move(samples), ""};
}

Borrowed decode_borrowed(std::string_view bytes, Sources sources, size_t classes) {
  Message message(bytes);
  const auto in = message.root<wire::Borrowed>();
  const size_t width = count_outputs(sources);
  Borrowed borrowed{read(in.getDirect(), classes),
                    std::move(sources),
                    {},
                    read(in.getOverSources(), width, classes)};
  check(borrowed.over_sources.machines.size() == borrowed.direct.expansion.machines.size());
  if (in.getMixing().size() == 0) return borrowed;
  check(in.getMixing().size() == width * width);
  borrowed.mixing = Matrix(width, width);
  for (size_t i = 0; i < width * width; ++i) borrowed.mixing.values[i] = in.getMixing()[i];
  return borrowed;
}

TrainingSet decode_training_set(std::string_view bytes) {
  Message message(bytes);
  const auto in = message.root<wire::TrainingSet>();
  TrainingSet training_set{read(in.getExamples()), {}};
  if (in.hasSetAside()) training_set.set_aside = read(in.getSetAside());
  std::vector<RowOrigin>& origins = training_set.origins;
  origins.resize(training_set.examples.size() + training_set.set_aside.size());
  if (in.hasBatches()) {
    check(in.getBatches().size() == origins.size() && in.getSetAsideBy().size() == origins.size());
    for (size_t i = 0; i < origins.size(); ++i)
      origins[i] = {in.getBatches()[i], in.getSetAsideBy()[i]};
  }
  check(std::cmp_equal(std::ranges::count(origins, 0U, &RowOrigin::set_aside_by),
                       training_set.examples.size()));
  for (const auto dual : in.getDuals()) {
    training_set.duals.push_back({{dual.getPositive(), dual.getNegative()}, {}});
    for (const auto each : dual.getVectors()) {
      check(each.getRow() < training_set.examples.size());
      training_set.duals.back().vectors.push_back(
          {each.getRow(), each.getAlpha(), each.getAtBound()});
    }
  }
  return training_set;
}

}  // namespace catena::tasks
