#include "attributes/samples.hpp"

#include "core/parallel.hpp"

namespace taskdict {
namespace {

constexpr Index usual_blocks = 16;
constexpr Index most_blocks = 128;
constexpr Index least_usual_rows = 512;

template <class T>
DeviceMatrix<T> upload_column(Backend& backend, std::span<const T> values) {
  return {backend, Matrix<T>(std::ssize(values), 1, {values.begin(), values.end()})};
}

}  // namespace

Samples::Samples(Backend& backend, const Matrix<float>& centred)
    : backend_(backend),
      samples_(backend, centred.view()),
      block_(std::max(least_usual_rows, block_count(centred.rows(), usual_blocks))) {}

void Samples::shrink_blocks() {
  block_ = std::max(std::min(block_, rows()) / 4, block_count(rows(), most_blocks));
}

Matrix<float> Samples::sums(const Bits& codes) const {
  DeviceMatrix<> total(backend_, codes.cols(), cols());
  for_each_block([&](Index first, ConstView samples) {
    const BlockCodes block(backend_, codes, first, samples.rows);
    backend_.multiply(block.values.view(), samples,
                      {.a = Transpose::yes, .keep = first == 0 ? 0.0F : 1.0F}, total.view());
  });
  return total.download();
}

Bits Samples::assign(Bits codes, const BinaryDictionary& dictionary,
                     const Matrix<float>& classifier, const Supervision& supervision) const {
  const Projector projector(backend_, dictionary, dictionary.atoms);
  const DeviceMatrix<> weights(backend_, classifier);
  const DeviceMatrix<int> labels = upload_column<int>(backend_, supervision.labels);
  for_each_block([&](Index first, ConstView samples) {
    BlockCodes block(backend_, codes, first, samples.rows);
    DeviceMatrix<> slopes = projector.project(samples);
    projector.subtract(block, slopes.view());
    Assignment problem{projector.overlaps(), slopes.view(), {}, {}};

    DeviceMatrix<> scores(backend_, samples.rows, weights.cols());
    if (supervision.gamma > 0) {
      backend_.multiply(block.values.view(), weights.view(), {}, scores.view());
      problem.hinge = {static_cast<float>(supervision.gamma), weights.view(), labels.data() + first,
                       scores.view()};
    }

    const double weight = supervision.relatedness_weight;
    const Pulls pulls =
        weight > 0 ? supervision.relatedness->pulls(codes, first, samples.rows, weight) : Pulls();
    const DeviceMatrix<> costs(backend_, pulls.costs);
    const DeviceMatrix<> own = upload_column<float>(backend_, pulls.own);
    const DeviceMatrix<int> groups = upload_column<int>(backend_, pulls.groups);
    problem.relatedness = {costs.view(), own.data(), groups.data()};

    DeviceMatrix<> changes(backend_, samples.rows, 1);
    backend_.assign_bits(problem, block.bits.view(), changes.view());
    block.store(backend_, codes, first);
  });
  return codes;
}

Matrix<float> Samples::draw_residuals(const Bits& codes, const BinaryDictionary& dictionary,
                                      Index count, Random& random) const {
  std::vector<std::vector<float>> points(block_count(rows(), block_));
  for (Index j = 0; j < count; ++j) {
    const Index block = random.below(rows()) / block_;
    points[block].push_back(static_cast<float>(random.below(1 << 24)) * 0x1p-24F);
  }

  const DeviceMatrix<> atoms(backend_, dictionary.atoms);
  const DeviceMatrix<> offset(backend_, dictionary.offset);
  DeviceMatrix<> drawn(backend_, count, cols());
  Index filled = 0;
  for_each_block([&](Index first, ConstView samples) {
    const std::vector<float>& own = points[first / block_];
    if (own.empty()) return;
    const BlockCodes block(backend_, codes, first, samples.rows);
    DeviceMatrix<> residuals(backend_, samples.rows, cols());
    backend_.copy(samples.data, residuals.view().data, samples.size() * sizeof(float));
    add_to_rows(backend_, -1, offset, residuals.view());
    backend_.multiply(block.values.view(), atoms.view(), {.scale = -1, .keep = 1},
                      residuals.view());
    backend_.draw_rows(residuals.view(), upload_column<float>(backend_, own).data(),
                       drawn.view().slice(filled, std::ssize(own)));
    filled += std::ssize(own);
  });
  return drawn.download();
}

Matrix<float> Samples::project_residuals(const Bits& codes, const BinaryDictionary& dictionary,
                                         const Matrix<float>& directions) const {
  const Projector projector(backend_, dictionary, directions);
  Matrix<float> all(rows(), directions.rows());
  for_each_block([&](Index first, ConstView samples) {
    DeviceMatrix<> projections = projector.project(samples);
    projector.subtract(BlockCodes(backend_, codes, first, samples.rows), projections.view());
    backend_.download(projections.data(), &all(first, 0),
                      projections.view().size() * sizeof(float));
  });
  return all;
}

}  // namespace taskdict
