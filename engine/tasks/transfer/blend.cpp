#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

// A candidate's kernel is (1 - trust) × the task's own + trust × that on the sources' outputs.
struct Candidate {
  double trust;
  double ridge;
};
constexpr Candidate kCandidates[] = {{0, 0.15}, {0.5, 0.15}, {0.85, 0.15},
                                     {0, 1},    {0.5, 1},    {0.85, 1}};
constexpr double kLeastTrust = 0.05;
constexpr size_t kMostLandmarks = 1200;
constexpr double kOutputGamma = 3;  // over the number of outputs
constexpr double kFocus = 0.35;

// Shrinks the directions in which the outputs vary among rows of one class of one source. What is
// left is what has told classes apart so far.
Matrix whitening(const Sources& sources, const Committee& committee) {
  Examples landmarks;
  size_t total = 0;
  for (const auto& source : sources) total += source->landmarks.size();
  for (const auto& source : sources) {
    const Examples& own = source->landmarks;
    const size_t most = own.size() * kMostLandmarks / total / own.classes.size();
    Examples part = own.select(own.sample(std::max<size_t>(most, 3)));
    part.classes = {};  // the same label in two tasks is not the same class
    for (size_t i = 0; i < own.classes.size(); ++i)
      part.classes.id(std::to_string(landmarks.classes.size() + i));
    landmarks.append(part);
  }

  Matrix outputs = committee.outputs(landmarks.table), across(outputs.columns, outputs.rows);
  const SparseRows rows = as_rows(outputs);
  double variance = 1e-9;
  for (const std::vector<uint32_t>& members : landmarks.rows_by_class()) {
    const std::vector<Spread> spreads = column_spreads(rows, members);
    for (const uint32_t row : members) {
      for (size_t k = 0; k < outputs.columns; ++k) {
        across[k][row] = outputs[row][k] -= spreads[k].mean;
        variance += across[k][row] * across[k][row] / outputs.columns;
      }
    }
  }
  Matrix scatter = product(across, outputs);
  for (double& value : scatter.values) value *= 2 / variance;
  for (size_t k = 0; k < scatter.rows; ++k) scatter[k][k] += 1;
  return inverse_square_root(scatter);
}

// Stretches the outputs that separate this task's classes. Returns the squares of the factors.
std::vector<double> focus(Matrix& mixing, const Matrix& outputs, const Examples& examples) {
  std::vector<double> squares = class_separations(product(outputs, mixing), examples);
  for (double& square : squares) square = std::pow(square + 1e-9, 2 * kFocus);
  const double mean = std::accumulate(squares.begin(), squares.end(), 0.0) / squares.size();
  for (size_t row = 0; row < mixing.rows; ++row)
    for (size_t k = 0; k < mixing.columns; ++k) mixing[row][k] *= std::sqrt(squares[k] / mean);
  return squares;
}

// Adds the average of the candidates to two machines. Returns the trust placed in the sources.
double average_candidates(const Entrants& entrants, bool balance, const Matrix& own_gram,
                          const Matrix& source_gram, Machine& own, Machine& over_sources) {
  const size_t count = entrants.rows.size();
  double own_size = 1e-30;  // 1 for the RBF kernel
  for (const uint32_t row : entrants.rows) own_size += own_gram[row][row] / count;

  std::vector<std::vector<double>> weights;
  std::vector<double> likelihoods;
  for (const auto [trust, ridge] : kCandidates) {
    Matrix system(count, count);
    for (size_t i = 0; i < count; ++i) {
      const auto own_row = own_gram[entrants.rows[i]], source_row = source_gram[entrants.rows[i]];
      for (size_t j = 0; j < count; ++j)  // the constant gives the bias
        system[i][j] = 1 + (1 - trust) * own_row[entrants.rows[j]] / own_size +
                       trust * source_row[entrants.rows[j]];
      system[i][i] += balance ? ridge / entrants.balancing_weights[i] : ridge;
    }
    std::vector<double>& solved = weights.emplace_back(entrants.signs);
    const double log_determinant = solve_in_place(system, solved);
    const double misfit =
        std::inner_product(solved.begin(), solved.end(), entrants.signs.begin(), 0.0);
    // The log likelihood of the labels under a Gaussian process, at its best overall scale.
    likelihoods.push_back(-(count * std::log(misfit) + log_determinant) / 2);
  }
  const double best = std::ranges::max(likelihoods);
  for (double& likelihood : likelihoods) likelihood = std::exp(likelihood - best);
  const double total = std::accumulate(likelihoods.begin(), likelihoods.end(), 0.0);

  for (const uint32_t row : entrants.rows) own.terms.push_back({row, 0});
  over_sources.terms = own.terms;
  double mean_trust = 0;
  for (size_t c = 0; c < weights.size(); ++c) {
    const double belief = likelihoods[c] / total, trust = kCandidates[c].trust;
    mean_trust += belief * trust;
    for (size_t i = 0; i < count; ++i) {
      own.terms[i].weight += belief * weights[c][i] * (1 - trust) / own_size;
      over_sources.terms[i].weight += belief * weights[c][i] * trust;
      own.bias += belief * weights[c][i];
    }
  }
  return mean_trust;
}

}  // namespace

Borrowing blend_kernels(const Target& target, std::span<const Lender> lenders) {
  Borrowed borrowed;
  borrowed.sources = sources_of(lenders);
  const Committee committee(borrowed.sources);
  const Matrix outputs = committee.outputs(target.examples);
  borrowed.mixing = whitening(borrowed.sources, committee);
  const std::vector<double> stretch = focus(borrowed.mixing, outputs, target.examples);
  const SparseRows mixed = as_rows(product(outputs, borrowed.mixing));
  const Kernel kernel{KernelType::rbf, kOutputGamma / outputs.columns};

  const Matrix own_gram = gram_matrix(target.settings.kernel, target.rows);
  const Matrix source_gram = gram_matrix(kernel, mixed);
  std::vector<Machine> own, over_sources;
  double trust = 0;
  for (const Contest contest : plan_contests(target.examples)) {
    own.push_back({contest, {}, 0});
    over_sources.push_back(own.back());
    trust += average_candidates(Entrants(contest, target.examples.labels), target.settings.balance,
                                own_gram, source_gram, own.back(), over_sources.back());
  }

  auto notes = contributions(lenders, sum_by_source(borrowed.sources, stretch));
  if (trust < kLeastTrust * own.size()) {
    for (Contribution& note : notes) note = {note.name, "the rows are explained better without it"};
    return {std::nullopt, std::move(notes), std::nullopt};
  }
  borrowed.direct = {target.space, make_expansion(target.settings.kernel, target.rows, own)};
  borrowed.over_sources = make_expansion(kernel, mixed, over_sources);
  return {std::move(borrowed), std::move(notes), std::nullopt};
}

}  // namespace catena::tasks
