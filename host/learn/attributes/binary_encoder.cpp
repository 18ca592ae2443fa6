#include "learn/attributes/binary_encoder.hpp"

#include "backend/host_operands.hpp"
#include "learn/predict/axes.hpp"
#include "learn/preprocess/columns.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index encoding_block = 2048;
// The hinge's margin and slope, in 1 / √C, which is about the spread of a score.
constexpr double kept_margin = 0.05;
constexpr double hinge_slope = 8;

}  // namespace

BinaryEncoder make_encoder(const LearntDictionary& learnt) {
  const Matrix<float>& atoms = learnt.dictionary.atoms;
  const double noise = learnt.state.terms.reconstruction / learnt.state.codes.rows() / atoms.cols();
  // With more atoms than dimensions AAᵀ is singular, and float32 needs this much ridge.
  const double least = 1e-5 * squared_norm(atoms.values()) + 1e-30;
  return {learnt.dictionary, learnt.state.fit.usage, std::max(4 * noise, least)};
}

Predictor reconstructed_scores(const BinaryEncoder& encoder) {
  Matrix<float> biases = encoder.class_offsets;
  for (Index c = 0; c < biases.cols(); ++c) biases(0, c) += encoder.dictionary.offset(0, c);
  return {TargetKind::classes,
          {},
          first_columns(encoder.dictionary.atoms, encoder.class_offsets.cols()),
          std::move(biases)};
}

// With c = A(x − a₀), the ridge solution is Qc + εQz̄.
DeviceEncoder::DeviceEncoder(Backend& backend, const BinaryEncoder& encoder, const AffineMap* map)
    : backend_(backend),
      projector_(backend, encoder.dictionary, encoder.dictionary.atoms),
      inverse_(backend, encoder.usage.cols(), encoder.usage.cols()),
      bias_(backend, {1, inverse_.rows(), std::vector<float>(inverse_.rows(), -0.5F)}),
      class_offsets_(encoder.class_offsets),
      score_weights_(backend, inverse_.rows(), class_offsets_.cols()),
      score_biases_(backend, 1, class_offsets_.cols()) {
  if (class_offsets_.cols() > 0) {
    const double spread = 1 / std::sqrt(class_offsets_.cols());
    Predictor scores = reconstructed_scores(encoder);
    scale_by(scores.weights, 1 / (kept_margin * spread));
    scale_by(scores.biases, 1 / (kept_margin * spread));
    score_weights_.upload(scores.weights);
    score_biases_.upload(scores.biases);
    hinge_weight_ = static_cast<float>(hinge_slope * spread * kept_margin * spread);
  }
  if (map != nullptr) projector_.see_through(*map);
  const Index atoms = inverse_.rows();
  Matrix<float> identity(atoms, atoms);
  for (Index k = 0; k < atoms; ++k) identity(k, k) = 1;
  inverse_.upload(identity);
  DeviceMatrix<> shifted(backend, atoms, atoms);
  const Product add_ridge = {.scale = static_cast<float>(encoder.ridge), .keep = 1};
  backend.copy(projector_.overlaps().data, shifted.view().data, identity.size() * sizeof(float));
  backend.multiply(inverse_.view(), inverse_.view(), add_ridge, shifted.view());
  backend.solve_positive_definite(shifted.view(), inverse_.view());
  backend.multiply(DeviceInput(backend, encoder.usage).view(), inverse_.view(), add_ridge,
                   bias_.view());
}

void DeviceEncoder::encode(ConstView samples, Bits& codes, Index first) const {
  for (Index done = 0; done < samples.rows; done += encoding_block) {
    const Index count = std::min(encoding_block, samples.rows - done);
    const DeviceInput rows(backend_, samples.slice(done, count));
    DeviceMatrix<> slopes = projector_.project(rows.view());

    DeviceMatrix<> above_half(backend_, count, inverse_.rows());
    backend_.multiply(slopes.view(), inverse_.view(), {}, above_half.view());
    add_to_rows(backend_, 1, bias_, above_half.view());
    BlockCodes block(backend_, std::move(above_half));

    projector_.subtract(block, slopes.view());
    Assignment problem{projector_.overlaps(), slopes.view(), {}, {}};
    const DeviceMatrix<int> classes(backend_, classes_of(samples.slice(done, count)));
    DeviceMatrix<> scores(backend_, count, class_offsets_.cols());
    if (hinge_weight_ > 0) {
      backend_.multiply(block.values.view(), score_weights_.view(), {}, scores.view());
      add_to_rows(backend_, 1, score_biases_, scores.view());
      problem.hinge = {hinge_weight_, score_weights_.view(), classes.data(), scores.view()};
    }
    DeviceMatrix<> changes(backend_, count, 1);
    backend_.assign_bits(problem, block.bits.view(), changes.view());
    block.store(backend_, codes, first + done);
  }
}

Matrix<int> DeviceEncoder::classes_of(ConstView samples) const {
  Matrix<int> classes(hinge_weight_ > 0 ? samples.rows : 0, 1);
  std::vector<float> scores(class_offsets_.cols());
  for (Index i = 0; i < classes.rows(); ++i) {
    for (Index c = 0; c < class_offsets_.cols(); ++c)
      scores[c] = samples(i, c) + class_offsets_(0, c);
    classes(i, 0) = largest_output(scores);
  }
  return classes;
}

Bits encode_samples(Backend& backend, const BinaryEncoder& encoder, ConstView samples) {
  Bits codes(samples.rows, encoder.dictionary.atoms.rows());
  DeviceEncoder(backend, encoder).encode(samples, codes, 0);
  return codes;
}

}  // namespace taskdict
