#include "clustering/fitting.hpp"

#include "core/vectors.hpp"

namespace taskdict {

Fitting::Fitting(Backend& backend, const Matrix<float>& samples, Index atoms)
    : backend_(backend),
      host_samples_(samples),
      samples_(backend, samples),
      codes_(backend, samples.rows(), atoms),
      dictionary_(backend, atoms, samples.cols()),
      codes_by_codes_(backend, atoms, atoms),
      codes_by_samples_(backend, atoms, samples.cols()) {}

void Fitting::code(const Matrix<float>& dictionary, const CodingOptions& options) {
  dictionary_.upload(dictionary);
  backend_.code(samples_.view(), dictionary_.view(), options, start_, codes_.view());
  start_ = Start::warm;
}

void Fitting::assign(const Matrix<float>& centres) {
  dictionary_.upload(centres);
  backend_.quantise(samples_.view(), dictionary_.view(), 0, codes_.view());
}

Matrix<float> Fitting::codes_by_codes() {
  backend_.multiply(codes_.view(), codes_.view(), {.a = Transpose::yes}, codes_by_codes_.view());
  return codes_by_codes_.download();
}

Matrix<float> Fitting::codes_by_samples() {
  backend_.multiply(codes_.view(), samples_.view(), {.a = Transpose::yes},
                    codes_by_samples_.view());
  return codes_by_samples_.download();
}

std::vector<double> Fitting::squared_errors() {
  DeviceMatrix<> residuals(backend_, samples_.rows(), samples_.cols());
  residuals.copy_from(samples_);
  backend_.multiply(codes_.view(), dictionary_.view(), {.scale = -1, .keep = 1}, residuals.view());
  const Matrix<float> host = residuals.download();
  std::vector<double> errors(host.rows());
  for (Index i = 0; i < host.rows(); ++i) errors[i] = squared_norm(host.row(i));
  return errors;
}

void Fitting::reseed(std::span<const Index> unused, Matrix<float>& dictionary, Random& random) {
  if (unused.empty()) return;
  // Shrinkage leaves every sample about the same error, which says nothing of the fit.
  std::vector<double> excess = squared_errors();
  const double least = std::ranges::min(excess);
  for (double& error : excess) error -= least;
  const Matrix<float> seeds =
      draw_seeds(host_samples_, std::move(excess), std::ssize(unused), random);
  for (Index i = 0; i < seeds.rows(); ++i)
    std::ranges::copy(seeds.row(i), dictionary.row(unused[i]).begin());
}

}  // namespace taskdict
