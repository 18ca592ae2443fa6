#include "baselines/product_quantiser.hpp"

#include "backend/cpu/cpu_backend.hpp"
#include "baselines/hashing.hpp"
#include "core/parallel.hpp"
#include "learn/dictionary/seeds.hpp"
#include "learn/dictionary/unsupervised.hpp"

namespace taskdict {

ProductQuantiser::ProductQuantiser(const Matrix<float>& samples, Index bits, Random random)
    : bytes_(std::min(block_count(bits, 8), samples.cols())), centres_(samples.cols(), 256) {
  constexpr Index most_samples = 20'000;
  constexpr Index iterations = 15;
  const std::unique_ptr<Backend> backend = make_cpu_backend();
  const Matrix<float> columns =
      samples.select_rows(some_of(samples.rows(), most_samples, random.fork("samples")))
          .transposed();
  const Index count = std::min(centres_.cols(), columns.cols());
  for (Index group = 0; group < bytes_; ++group) {
    std::vector<Index> own;
    for (Index j = group; j < columns.rows(); j += bytes_) own.push_back(j);
    const Matrix<float> points = columns.select_rows(own).transposed();
    const Matrix<float> found = k_means(points, spread_seeds(points, count, random), iterations,
                                        random.fork("group", group), {*backend})
                                    .centres;
    for (Index j = 0; j < found.cols(); ++j) {
      for (Index c = 0; c < centres_.cols(); ++c) centres_(own[j], c) = found(c % count, j);
    }
  }
}

Matrix<float> ProductQuantiser::tables(std::span<const float> sample) const {
  Matrix<float> squares(bytes_, centres_.cols());
  for (Index j = 0; j < centres_.rows(); ++j) {
    const std::span<float> table = squares.row(j % bytes_);
    std::ranges::transform(table, centres_.row(j), table.begin(),
                           [entry = sample[j]](float sum, float centre) {
                             return sum + (entry - centre) * (entry - centre);
                           });
  }
  return squares;
}

Bits ProductQuantiser::encode(const Matrix<float>& samples) const {
  Bits codes(samples.rows(), 8 * bytes_);
  parallel_for(samples.rows(), [&](Index i) {
    const Matrix<float> squares = tables(samples.row(i));
    for (Index group = 0; group < bytes_; ++group) {
      const auto nearest = static_cast<Word>(std::ranges::min_element(squares.row(group)) -
                                             squares.row(group).begin());
      codes.words()(i, group / 8) |= nearest << 8 * (group % 8);
    }
  });
  return codes;
}

Matrix<float> ProductQuantiser::decode(const Bits& codes) const {
  Matrix<float> samples(codes.rows(), centres_.rows());
  for (Index i = 0; i < samples.rows(); ++i) {
    for (Index j = 0; j < samples.cols(); ++j) {
      const Index group = j % bytes_;
      samples(i, j) =
          centres_(j, static_cast<Index>(codes.words()(i, group / 8) >> 8 * (group % 8) & 255));
    }
  }
  return samples;
}

}  // namespace taskdict
