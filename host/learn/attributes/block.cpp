#include "learn/attributes/block.hpp"

#include "backend/host_operands.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

BlockCodes::BlockCodes(Backend& backend, const Bits& codes, Index first, Index count)
    : bits(backend, count, codes.words().cols()), values(backend, count, codes.cols()) {
  if (codes.cols() == 0) return;
  backend.upload(codes.words().row(first).data(), bits.view().data,
                 bits.view().size() * sizeof(Word));
  backend.unpack(bits.view(), values.view());
}

BlockCodes::BlockCodes(Backend& backend, DeviceMatrix<> signs)
    : bits(backend, signs.rows(), words_for(signs.cols())), values(std::move(signs)) {
  backend.pack(values.view(), bits.view());
  backend.unpack(bits.view(), values.view());
}

void BlockCodes::store(Backend& backend, Bits& codes, Index first) const {
  backend.download(bits.data(), codes.words().row(first).data(), bits.view().size() * sizeof(Word));
}

void add_to_rows(Backend& backend, float scale, const DeviceMatrix<>& row, View matrix) {
  const DeviceMatrix<> ones(backend, {matrix.rows, 1, std::vector<float>(matrix.rows, 1)});
  backend.multiply(ones.view(), row.view(), {.scale = scale, .keep = 1}, matrix);
}

Projector::Projector(Backend& backend, const BinaryDictionary& dictionary,
                     const Matrix<float>& directions)
    : backend_(backend),
      directions_(backend, directions),
      overlaps_(backend, dictionary.atoms.rows(), directions.rows()),
      shift_(backend, product_of(dictionary.offset, directions, {.b = Transpose::yes})) {
  const auto overlap = [&](ConstView atoms) {
    backend.multiply(atoms, directions_.view(), {.b = Transpose::yes}, overlaps_.view());
  };
  // A matrix times its own transpose takes half the work.
  &directions == &dictionary.atoms ? overlap(directions_.view())
                                   : overlap(DeviceInput(backend, dictionary.atoms.view()).view());
}

void Projector::see_through(const AffineMap& map) {
  backend_.multiply(DeviceInput(backend_, map.offset.view()).view(), directions_.view(),
                    {.b = Transpose::yes, .scale = -1, .keep = 1}, shift_.view());
  DeviceMatrix<> mapped(backend_, directions_.rows(), map.linear.cols());
  backend_.multiply(directions_.view(), DeviceInput(backend_, map.linear.view()).view(), {},
                    mapped.view());
  directions_ = std::move(mapped);
}

DeviceMatrix<> Projector::project(ConstView samples) const {
  DeviceMatrix<> projections(backend_, samples.rows, directions_.rows());
  backend_.multiply(samples, directions_.view(), {.b = Transpose::yes}, projections.view());
  add_to_rows(backend_, -1, shift_, projections.view());
  return projections;
}

void Projector::subtract(const BlockCodes& codes, View projections) const {
  backend_.multiply(codes.values.view(), overlaps_.view(), {.scale = -1, .keep = 1}, projections);
}

}  // namespace taskdict
