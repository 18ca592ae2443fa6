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

Bits encode_samples(Backend& backend, const BinaryEncoder& encoder, const Matrix<float>& samples,
                    const AffineMap* map) {
  const Index atoms = encoder.dictionary.atoms.rows();
  Projector projector(backend, encoder.dictionary, encoder.dictionary.atoms);
  if (map != nullptr) projector.see_through(*map);

  // With c = A(x − a₀) and Q = (H + εI)⁻¹, the ridge solution is Qc + εQz̄.
  Matrix<float> identity(atoms, atoms);
  for (Index k = 0; k < atoms; ++k) identity(k, k) = 1;
  DeviceMatrix<> inverse(backend, identity);
  DeviceMatrix<> shifted(backend, atoms, atoms);
  const auto ridge = static_cast<float>(encoder.ridge);
  backend.copy(projector.overlaps().data, shifted.view().data, identity.size() * sizeof(float));
  backend.multiply(inverse.view(), inverse.view(), {.scale = ridge, .keep = 1}, shifted.view());
  backend.solve_positive_definite(shifted.view(), inverse.view());
  DeviceMatrix<> bias(backend, {1, atoms, std::vector<float>(atoms, -0.5F)});
  backend.multiply(DeviceMatrix<>(backend, encoder.usage).view(), inverse.view(),
                   {.scale = ridge, .keep = 1}, bias.view());

  Bits codes(samples.rows(), atoms);
  for (Index first = 0; first < samples.rows(); first += encoding_block) {
    const Index count = std::min(encoding_block, samples.rows() - first);
    const DeviceInput rows(backend, samples.view().slice(first, count));
    DeviceMatrix<> slopes = projector.project(rows.view());

    DeviceMatrix<> above_half(backend, count, atoms);
    backend.multiply(slopes.view(), inverse.view(), {}, above_half.view());
    add_to_rows(backend, 1, bias, above_half.view());
    BlockCodes block(backend, std::move(above_half));

    projector.subtract(block, slopes.view());
    DeviceMatrix<> changes(backend, count, 1);
    backend.assign_bits({projector.overlaps(), slopes.view(), {}, {}}, block.bits.view(),
                        changes.view());
    block.store(backend, codes, first);
  }
  return codes;
}

}  // namespace taskdict
