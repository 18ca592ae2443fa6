#include "core/bits.hpp"

#include <rapidcheck.h>

#include "learn/attributes/dictionary.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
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

// Whole numbers make every order of summing exact. One entry of 2 must be noticed.
TEST(BinaryProduct, EqualsTheGeneralOne) {
  Random random(5);
  for (const Transpose side : {Transpose::no, Transpose::yes}) {
    for (const float last : {1.0F, 2.0F}) {
      Matrix<float> a = positive_entries(random_matrix(1709, 133, random)).unpacked();
      a.values().back() = last;
      const bool is_tall = side == Transpose::no;
      Matrix<float> b = random_matrix(is_tall ? 133 : 1709, 101, random);
      Matrix<float> c = random_matrix(is_tall ? 1709 : 133, 101, random);
      for (float& entry : b.values()) entry = std::round(10 * entry);
      for (float& entry : c.values()) entry = std::round(10 * entry);
      const Product product{.a = side, .scale = -2, .keep = 3};
      Matrix<double> expected = c.cast<double>();
      multiply_into<double>(a.cast<double>().view(), b.cast<double>().view(), product,
                            expected.view());
      multiply_into<float>(a.view(), b.view(), product, c.view());
      EXPECT_TRUE(c.cast<double>() == expected);
    }
  }
}

}  // namespace taskdict
