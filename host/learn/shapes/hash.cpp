#include "learn/shapes/hash.hpp"

#include "learn/attributes/binary_encoder.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

Bits hash_bags(Backend& backend, const ShapeHash& hash, Matrix<float> bags) {
  subtract_from_rows(bags, {hash.mean.values().begin(), hash.mean.values().end()});
  Matrix<float> directions = product_of(bags, hash.projection, {.b = Transpose::yes});
  for (Index i = 0; i < directions.rows(); ++i) scale_to_unit_norm(directions.row(i));
  return encode_samples(backend, {{hash.atoms, hash.offset}, hash.usage, hash.ridge}, directions);
}

}  // namespace taskdict
