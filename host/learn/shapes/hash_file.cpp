#include "learn/shapes/hash_file.hpp"

namespace taskdict {

void store_hash(const ShapeHash& hash, StoredModel& stored) {
  if (hash.bits() == 0) return;
  stored.facts.emplace_back("hash_rounding_ridge", hash.ridge);
  stored.arrays.insert({{"hash_mean", hash.mean},
                        {"hash_projection", hash.projection},
                        {"hash_dictionary", hash.atoms},
                        {"hash_offset", hash.offset},
                        {"hash_usage", hash.usage}});
}

ShapeHash restore_hash(const StoredModel& stored, Index bits, Index bag_length) {
  if (bits == 0) return {};
  const Matrix<float>& projection = stored.array("hash_projection", -1, bag_length);
  return {.mean = stored.array("hash_mean", 1, bag_length),
          .projection = projection,
          .atoms = stored.array("hash_dictionary", bits, projection.rows()),
          .offset = stored.array("hash_offset", 1, projection.rows()),
          .usage = stored.array("hash_usage", 1, bits),
          .ridge = stored.fact<double>("hash_rounding_ridge")};
}

}  // namespace taskdict
