#include "learn/dictionary/unsupervised.hpp"

#include "core/error.hpp"
#include "learn/dictionary/fitting.hpp"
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

Matrix<float> learn_unsupervised(Backend& backend, const Matrix<float>& samples,
                                 Matrix<float> dictionary, const CodingOptions& coding,
                                 Index iterations, Random random, Monitor& progress,
                                 Checkpoint& checkpoint, Communicator& ranks) {
  normalise_atoms(dictionary);
  Fitting fitting(backend, samples, dictionary.rows(), ranks);
  const auto pass = [&](Index iteration) {
    fitting.code(dictionary, coding);
    const Matrix<float> a = fitting.codes_by_codes();
    const Matrix<float> b = fitting.codes_by_samples();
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
    fitting.reseed(unused, dictionary, random);
    normalise_atoms(dictionary);
  };
  fitting.iterate("unsupervised", iterations, dictionary, random, progress, checkpoint, pass);
  return dictionary;
}

}  // namespace taskdict
