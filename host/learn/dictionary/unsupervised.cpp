#include "learn/dictionary/unsupervised.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// Atoms that share samples depend on each other, and a sweep costs little beside the coding.
constexpr int sweeps = 5;

// With A = ZᵀZ, B = ZᵀX and the other atoms fixed, the best atom k points along Bₖ − Σ_{l≠k} Aₖₗ
// dₗ.
void update_atom(const Matrix<float>& a, const Matrix<float>& b, Index k,
                 Matrix<float>& dictionary) {
  std::vector<double> direction(b.row(k).begin(), b.row(k).end());
  for (Index l = 0; l < dictionary.rows(); ++l) {
    if (l == k || a(k, l) == 0) continue;
    const double overlap = a(k, l);
    for (Index j = 0; j < dictionary.cols(); ++j) direction[j] -= overlap * dictionary(l, j);
  }
  if (squared_norm(direction) == 0) return;
  scale_to_unit_norm(std::span(direction));
  std::ranges::copy(direction, dictionary.row(k).begin());
}

void normalise_atoms(Matrix<float>& dictionary) {
  for (Index k = 0; k < dictionary.rows(); ++k) scale_to_unit_norm(dictionary.row(k));
}

}  // namespace

AlternatingSolver::AlternatingSolver(ConstView samples, Index atoms, const Run& run)
    : run_(run),
      share_(samples.rows, run.ranks),
      host_samples_(samples),
      samples_(run.backend, samples),
      codes_(run.backend, samples.rows, atoms),
      dictionary_(run.backend, atoms, samples.cols),
      codes_by_codes_(run.backend, atoms, atoms),
      codes_by_samples_(run.backend, atoms, samples.cols) {}

void AlternatingSolver::iterate(std::string_view stage, Index count, Matrix<float>& dictionary,
                                Random& random, const std::function<void(Index)>& pass) {
  std::uint64_t done = 0;
  if (const std::optional<Snapshot> saved = run_.checkpoint.recall(stage)) {
    dictionary = saved->array<float>("dictionary", dictionary.rows(), dictionary.cols());
    done = saved->array<std::uint64_t>("passes", 1, 1)(0, 0);
    random = Random(saved->array<std::uint64_t>("random", 1, 1)(0, 0));
    if (saved->arrays.contains("codes")) {
      codes_.upload(
          saved->array<float>("codes", share_.total(), codes_.cols()).select_rows(share_.rows()));
      start_ = Start::warm;
    }
  }
  const auto snapshot = [&] {
    Snapshot taken{
        {{"dictionary", dictionary},
         {"passes", Matrix<std::uint64_t>(1, 1, {done})},
         {"random", Matrix<std::uint64_t>(1, 1, {std::bit_cast<std::uint64_t>(random)})}}};
    // The last bit of a code can depend on where its solver started.
    if (start_ == Start::warm && std::cmp_less(done, count))
      taken.arrays["codes"] = share_.gather(codes_.download());
    return taken;
  };

  if (std::cmp_greater_equal(done, count)) return;
  run_.monitor.begin(stage, count - static_cast<Index>(done));
  while (std::cmp_less(done, count)) {
    pass(static_cast<Index>(done++));
    run_.monitor.advance("");
    if (std::cmp_equal(done, count) || run_.checkpoint.is_due())
      run_.checkpoint.keep(stage, snapshot());
  }
}

void AlternatingSolver::code(const Matrix<float>& dictionary, const CodingOptions& options) {
  dictionary_.upload(dictionary);
  run_.backend.code(samples_.view(), dictionary_.view(), options, start_, codes_.view());
  start_ = Start::warm;
}

void AlternatingSolver::assign(const Matrix<float>& centres) {
  dictionary_.upload(centres);
  run_.backend.quantise(samples_.view(), dictionary_.view(), 0, codes_.view());
}

Matrix<float> AlternatingSolver::summed(const DeviceMatrix<>& own) const {
  Matrix<float> sum = own.download();
  share_.ranks().sum(sum.values());
  return sum;
}

Matrix<float> AlternatingSolver::codes_by_codes() {
  run_.backend.multiply(codes_.view(), codes_.view(), {.a = Transpose::yes},
                        codes_by_codes_.view());
  return summed(codes_by_codes_);
}

Matrix<float> AlternatingSolver::codes_by_samples() {
  run_.backend.multiply(codes_.view(), samples_.view(), {.a = Transpose::yes},
                        codes_by_samples_.view());
  return summed(codes_by_samples_);
}

std::vector<double> AlternatingSolver::squared_errors() {
  const ConstView samples = samples_.view();
  DeviceMatrix<> residuals(run_.backend, samples.rows, samples.cols);
  run_.backend.copy(samples.data, residuals.view().data, samples.size() * sizeof(float));
  run_.backend.multiply(codes_.view(), dictionary_.view(), {.scale = -1, .keep = 1},
                        residuals.view());
  const Matrix<float> host = residuals.download();
  std::vector<double> errors(host.rows());
  for (Index i = 0; i < host.rows(); ++i) errors[i] = squared_norm(host.row(i));
  return errors;
}

double AlternatingSolver::mean_squared_error() {
  const std::vector<double> errors = squared_errors();
  return share_.sum(std::accumulate(errors.begin(), errors.end(), 0.0)) / share_.total();
}

void AlternatingSolver::reseed(std::span<const Index> unused, Matrix<float>& dictionary,
                               Random& random) {
  if (unused.empty()) return;
  // Shrinkage leaves every sample about the same error, which says nothing of the fit.
  std::vector<double> excess = squared_errors();
  const double least = std::ranges::min(
      from_each_rank(excess.empty() ? HUGE_VAL : std::ranges::min(excess), share_.ranks()));
  for (double& error : excess) error -= least;
  const Matrix<float> seeds =
      draw_seeds(host_samples_, std::move(excess), std::ssize(unused), random, share_);
  for (Index i = 0; i < seeds.rows(); ++i)
    std::ranges::copy(seeds.row(i), dictionary.row(unused[i]).begin());
}

Clusters k_means(ConstView samples, Matrix<float> centres, Index iterations, Random random,
                 const Run& run) {
  AlternatingSolver solver(samples, centres.rows(), run);
  solver.iterate("k-means", iterations, centres, random, [&](Index) {
    solver.assign(centres);
    const Matrix<float> counts = solver.codes_by_codes();
    const Matrix<float> sums = solver.codes_by_samples();
    std::vector<Index> empty;
    for (Index k = 0; k < centres.rows(); ++k) {
      if (counts(k, k) == 0) {
        empty.push_back(k);
        continue;
      }
      for (Index j = 0; j < centres.cols(); ++j) centres(k, j) = sums(k, j) / counts(k, k);
    }
    solver.reseed(empty, centres, random);
  });

  solver.assign(centres);
  return {std::move(centres), std::sqrt(solver.mean_squared_error())};
}

Matrix<float> learn_unsupervised(ConstView samples, Matrix<float> dictionary,
                                 const CodingOptions& coding, Index iterations, Random random,
                                 const Run& run) {
  normalise_atoms(dictionary);
  AlternatingSolver solver(samples, dictionary.rows(), run);
  const auto pass = [&](Index iteration) {
    solver.code(dictionary, coding);
    const Matrix<float> a = solver.codes_by_codes();
    const Matrix<float> b = solver.codes_by_samples();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (Index k = 0; k < dictionary.rows(); ++k) update_atom(a, b, k, dictionary);
    }

    std::vector<Index> unused;
    for (Index k = 0; k < dictionary.rows(); ++k) {
      if (a(k, k) == 0) unused.push_back(k);
    }
    if (std::ssize(unused) == dictionary.rows() && iteration + 1 == iterations) {
      throw input_error("coding.lambda = {} is too large for these descriptors: every code is zero",
                        coding.lambda);
    }
    solver.reseed(unused, dictionary, random);
    normalise_atoms(dictionary);
  };
  solver.iterate("unsupervised", iterations, dictionary, random, pass);
  return dictionary;
}

}  // namespace taskdict
