#include "engine/tasks/storage/codec.h"
#include "schema/capnp_prelude.h"
#include "schema/task.capnp.h"
#include "store/catalogue/message.h"

namespace catena::tasks {
namespace {

namespace wire = schema::task;

void write(capnp::List<capnp::Data>::Builder out, const std::vector<std::string>& strings) {
  for (size_t i = 0; i < strings.size(); ++i) out.set(i, as_data(strings[i]));
}

void write(wire::Rows::Builder out, const SparseRows& rows) {
  out.setWidth(rows.width);
  auto columns = out.initColumns(rows.entries.size());
  auto values = out.initValues(rows.entries.size());
  for (size_t i = 0; i < rows.entries.size(); ++i) {
    columns.set(i, rows.entries[i].column);
    values.set(i, rows.entries[i].value);
  }
  out.setEnds({rows.ends.data(), rows.ends.size()});
}

void write(wire::Layout::Builder out, const Layout& layout) {
  out.setForm(static_cast<wire::Layout::Form>(layout.form));
  out.setLabel(as_data(layout.label));
  out.setPositive(as_data(layout.positive));
  write(out.initNumbers(layout.numbers.size()), layout.numbers);
  write(out.initChoices(layout.choices.size()), layout.choices);
  write(out.initTexts(layout.texts.size()), layout.texts);
  auto imputations = out.initImputations(layout.imputations.size());
  for (uint32_t i = 0; const auto& [column, imputation] : layout.imputations) {
    auto to = imputations[i++];
    to.setColumn(as_data(column));
    to.setValue(imputation.value);
    to.setIndicator(imputation.indicator);
  }
}

void write(wire::Examples::Builder out, const Examples& examples) {
  write(out.initLayout(), examples.layout);
  write(out.initColumns(examples.table.names.size()), examples.table.names);
  write(out.initRows(), examples.table.rows);
  write(out.initTexts(examples.texts.size()), examples.texts);
  write(out.initClasses(examples.classes.size()), examples.classes.names());
  out.setLabels({examples.labels.data(), examples.labels.size()});
}

void write(wire::Kernel::Builder out, Kernel kernel) {
  out.setType(static_cast<wire::KernelType>(kernel.type));
  out.setGamma(kernel.gamma);
}

// Calls fill(element, item) for each item and its element of a list of structs.
template <class List, class Item, class Fill>
void write_each(List list, const std::vector<Item>& items, Fill fill) {
  for (size_t i = 0; i < items.size(); ++i) fill(list[i], items[i]);
}

void write(wire::Expansion::Builder out, const Expansion& expansion) {
  write(out.initKernel(), expansion.kernel);
  write(out.initBasis(), expansion.basis);
  const auto& machines = expansion.machines;
  write_each(out.initMachines(machines.size()), machines, [](auto to, const Machine& machine) {
    to.setPositive(machine.split.positive);
    to.setNegative(machine.split.negative);
    to.setBias(machine.bias);
    write_each(to.initTerms(machine.terms.size()), machine.terms, [](auto element, Term term) {
      element.setRow(term.row);
      element.setWeight(term.weight);
    });
  });
}

void write(wire::Hypothesis::Builder out, const Hypothesis& hypothesis) {
  out.setKind(static_cast<wire::Hypothesis::Kind>(hypothesis.space.kind));
  out.setRows(hypothesis.space.rows);
  const auto& features = hypothesis.space.features;
  write_each(out.initFeatures(features.size()), features, [](auto to, const Feature& feature) {
    to.setName(as_data(feature.name));
    to.setScale(feature.scale);
    to.setShift(feature.shift);
    to.setRows(feature.rows);
  });
  write(out.initExpansion(), hypothesis.expansion);
}

void write(wire::TaskOptions::Builder out, const TaskOptions& options) {
  const GivenSettings& given = options.settings;
  if (given.kernel) out.setKernel(static_cast<int8_t>(*given.kernel));
  if (given.cost) out.setCost(*given.cost);
  if (given.gamma) out.setGamma(*given.gamma);
  if (given.scale) out.setScale(*given.scale);
  if (given.balance) out.setBalance(*given.balance);
  if (options.transfer) out.setTransfer(static_cast<int8_t>(*options.transfer));
  if (options.divergence) out.setDivergence(*options.divergence);
  write(out.initSources(options.sources.size()), options.sources);
}

}  // namespace

std::string encode(const Header& header) {
  const TaskSummary& summary = header.summary;
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<wire::Header>();
  out.setOwn(as_data(header.own));
  write(out.initBorrowedFrom(header.borrowed_from.size()), header.borrowed_from);
  write(out.initLayout(), summary.layout);
  write(out.initClasses(summary.classes.size()), summary.classes.names());
  write(out.initOptions(), summary.options);
  write(out.initKernel(), summary.settings.kernel);
  out.setCost(summary.settings.cost);
  out.setScale(summary.settings.scale);
  out.setBalance(summary.settings.balance);
  out.setRows(summary.rows);
  out.setRowsWhenTuned(summary.rows_when_tuned);
  out.setFeatures(summary.features);
  out.setHighestIndex(summary.highest_index);
  out.setIterations(summary.report.iterations);
  out.setSupportVectors(summary.report.support_vectors);
  out.setObjective(summary.report.objective);
  out.setConverged(summary.report.converged);
  out.setAccuracy(summary.estimate.accuracy);
  out.setAccuracyError(summary.estimate.error);
  out.setMeanExtraBound(summary.mean_extra_bound);
  out.setReliable(summary.estimate.reliable);
  out.setRowsSetAside(summary.rows_set_aside);
  out.setLastBatch(summary.last_batch);
  if (const auto& calibration = summary.calibration; calibration && !summary.from_0_1_0) {
    out.setPriors({calibration->priors.data(), calibration->priors.size()});
    out.setSharpness(calibration->sharpness);
    out.setPriorWeight(calibration->prior_weight);
  }
  const auto& notes = summary.contributions;
  write_each(out.initContributions(notes.size()), notes, [](auto to, const Contribution& note) {
    to.setName(as_data(note.name));
    to.setPassedOver(as_data(note.passed_over));
    to.setShare(note.share);
    to.setDivergence(note.divergence);
    to.setRows(note.rows);
    to.setSupportVectors(note.support_vectors);
  });
  return to_bytes(message);
}

std::string encode(const Source& source) {
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<wire::Source>();
  write(out.initHypothesis(), source.hypothesis);
  write(out.initSamples(), source.samples);
  return to_bytes(message);
}

std::string encode(const Borrowed& borrowed) {
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<wire::Borrowed>();
  write(out.initDirect(), borrowed.direct);
  out.setMixing({borrowed.mixing.values.data(), borrowed.mixing.values.size()});
  write(out.initOverSources(), borrowed.over_sources);
  return to_bytes(message);
}

std::string encode(const TrainingSet& training_set) {
  capnp::MallocMessageBuilder message;
  auto out = message.initRoot<wire::TrainingSet>();
  write(out.initExamples(), training_set.examples);
  if (training_set.set_aside.size() > 0) write(out.initSetAside(), training_set.set_aside);
  auto batches = out.initBatches(training_set.origins.size());
  auto set_aside_by = out.initSetAsideBy(training_set.origins.size());
  for (size_t i = 0; i < training_set.origins.size(); ++i) {
    batches.set(i, training_set.origins[i].batch);
    set_aside_by.set(i, training_set.origins[i].set_aside_by);
  }
  write_each(out.initDuals(training_set.duals.size()), training_set.duals,
             [](auto to, const Dual& dual) {
               to.setPositive(dual.split.positive);
               to.setNegative(dual.split.negative);
               write_each(to.initVectors(dual.vectors.size()), dual.vectors,
                          [](auto element, auto vector) {
                            element.setRow(vector.row);
                            element.setAlpha(vector.alpha);
                            element.setAtBound(vector.at_bound);
                          });
             });
  return to_bytes(message);
}

}  // namespace catena::tasks
