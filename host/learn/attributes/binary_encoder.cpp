#include "learn/attributes/binary_encoder.hpp"

#include "backend/host_operands.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index encoding_block = 2048;

}  // namespace

BinaryEncoder make_encoder(const LearntDictionary& learnt) {
  const Matrix<float>& atoms = learnt.dictionary.atoms;
  const double noise = learnt.state.terms.reconstruction / learnt.state.codes.rows() / atoms.cols();
  // With more atoms than dimensions AAᵀ is singular, and float32 needs this much ridge.
  const double least = 1e-5 * squared_norm(atoms.values()) + 1e-30;
  return {learnt.dictionary, learnt.state.fit.usage, std::max(4 * noise, least)};
}

// With c = A(x − a₀), the ridge solution is Qc + εQz̄.
DeviceEncoder::DeviceEncoder(Backend& backend, const BinaryEncoder& encoder, const AffineMap* map)
    : backend_(backend),
      projector_(backend, encoder.dictionary, encoder.dictionary.atoms),
      inverse_(backend, encoder.usage.cols(), encoder.usage.cols()),
      bias_(backend, {1, inverse_.rows(), std::vector<float>(inverse_.rows(), -0.5F)}) {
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
    DeviceMatrix<> changes(backend_, count, 1);
    backend_.assign_bits({projector_.overlaps(), slopes.view(), {}, {}}, block.bits.view(),
                         changes.view());
    block.store(backend_, codes, first + done);
  }
}

Bits encode_samples(Backend& backend, const BinaryEncoder& encoder, ConstView samples) {
  Bits codes(samples.rows, encoder.dictionary.atoms.rows());
  DeviceEncoder(backend, encoder).encode(samples, codes, 0);
  return codes;
}

}  // namespace taskdict
