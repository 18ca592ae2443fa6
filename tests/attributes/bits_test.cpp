#include "core/bits.hpp"

#include <rapidcheck.h>

#include "attributes/dictionary.hpp"
#include "core/algebra.hpp"
#include "core/vectors.hpp"
#include "support/support.hpp"

namespace taskdict {

TEST(Bits, AgreeWithTheirUnpackedForm) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Index rows = 1 + random.below(140);
    const Bits bits = positive_entries(random_matrix(rows, 1 + random.below(140), random));
    const Matrix<float> values = bits.unpacked();
    RC_ASSERT(bits.transposed() == positive_entries(values.transposed()));

    std::vector<int> shared(rows);
    std::vector<int> distances(rows);
    count_shared(bits.words().row(0), bits.words().view(), shared.data());
    hamming_distances(bits.words().row(0), bits.words().view(), distances.data());
    const Matrix<float> products = product_of(values, values, {.b = Transpose::yes});
    for (Index i = 0; i < rows; ++i) {
      RC_ASSERT(shared[i] == products(0, i));
      RC_ASSERT(distances[i] == l1_distance(values.row(0), values.row(i)));
    }
  }));
}

TEST(Bits, ConstantRepeatedAndComplementedOnesAreNotInformative) {
  const Bits by_atom =
      positive_entries({6, 3, {1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 0}});
  EXPECT_THAT(informative_atoms(by_atom), testing::ElementsAre(1, 4));
}

}  // namespace taskdict
