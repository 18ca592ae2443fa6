#include "learn/dictionary/fitting.hpp"

#include <bit>

#include "linalg/vectors.hpp"

namespace taskdict {

Fitting::Fitting(Backend& backend, const Matrix<float>& samples, Index atoms, Communicator& ranks)
    : backend_(backend),
      share_(samples.rows(), ranks),
      host_samples_(samples),
      samples_(backend, samples),
      codes_(backend, samples.rows(), atoms),
      dictionary_(backend, atoms, samples.cols()),
      codes_by_codes_(backend, atoms, atoms),
      codes_by_samples_(backend, atoms, samples.cols()) {}

void Fitting::iterate(std::string_view stage, Index count, Matrix<float>& dictionary,
                      Random& random, Monitor& progress, Checkpoint& checkpoint,
                      const std::function<void(Index)>& pass) {
  std::uint64_t done = 0;
  if (const std::optional<Snapshot> saved = checkpoint.recall(stage)) {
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
  progress.begin(stage, count - static_cast<Index>(done));
  while (std::cmp_less(done, count)) {
    pass(static_cast<Index>(done++));
    progress.advance("");
    if (std::cmp_equal(done, count) || checkpoint.is_due()) checkpoint.keep(stage, snapshot());
  }
}

void Fitting::code(const Matrix<float>& dictionary, const CodingOptions& options) {
  dictionary_.upload(dictionary);
  backend_.code(samples_.view(), dictionary_.view(), options, start_, codes_.view());
  start_ = Start::warm;
}

void Fitting::assign(const Matrix<float>& centres) {
  dictionary_.upload(centres);
  backend_.quantise(samples_.view(), dictionary_.view(), 0, codes_.view());
}

Matrix<float> Fitting::summed(const DeviceMatrix<>& own) const {
  Matrix<float> sum = own.download();
  share_.ranks().sum(sum.values());
  return sum;
}

Matrix<float> Fitting::codes_by_codes() {
  backend_.multiply(codes_.view(), codes_.view(), {.a = Transpose::yes}, codes_by_codes_.view());
  return summed(codes_by_codes_);
}

Matrix<float> Fitting::codes_by_samples() {
  backend_.multiply(codes_.view(), samples_.view(), {.a = Transpose::yes},
                    codes_by_samples_.view());
  return summed(codes_by_samples_);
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

double Fitting::mean_squared_error() {
  const std::vector<double> errors = squared_errors();
  return share_.sum(std::accumulate(errors.begin(), errors.end(), 0.0)) / share_.total();
}

void Fitting::reseed(std::span<const Index> unused, Matrix<float>& dictionary, Random& random) {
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

}  // namespace taskdict
