#include "learn/shapes/hash.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "learn/attributes/dictionary.hpp"
#include "learn/shapes/model.hpp"
#include "search/retrieval.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

class Hashing : public testing::Test {
 protected:
  struct Bags {
    Matrix<float> rows;
    std::vector<int> labels;
  };

  // Poses move a bag along two directions, farther than classes lie apart.
  Bags draw(int first_class, int classes, int per_class, Index length = 24) {
    Bags bags{{classes * per_class, length}, {}};
    for (int i = 0; i < bags.rows.rows(); ++i) {
      Random of_class(first_class + i % classes);
      for (Index j = 0; j < length; ++j) {
        const double pose = (j < 2 ? 5 : 0.15) * random.normal();
        bags.rows(i, j) = static_cast<float>(10 + of_class.normal() + pose);
      }
      bags.labels.push_back(i % classes);
    }
    return bags;
  }

  ShapeHash learn(const Bags& bags, Index bits) {
    return learn_hash(bags.rows, bags.labels, bits, Random(1), {*cpu});
  }

  double hamming_map(const ShapeHash& hash, const Bags& bags) const {
    const Matrix<float> codes = hash_bags(*cpu, hash, bags.rows).unpacked();
    return leave_one_out(codes.cast<double>(), bags.labels, Metric::hamming).scores.map;
  }

  const std::unique_ptr<Backend> cpu = make_cpu_backend();
  Random random{7};
};

TEST_F(Hashing, DiscountsPosesInKnownAndUnseenClasses) {
  const ShapeHash hash = learn(draw(0, 10, 4), 64);
  const Bags known = draw(0, 10, 6);
  EXPECT_LT(leave_one_out(known.rows.cast<double>(), known.labels, Metric::l2).scores.map, 0.7);
  EXPECT_GT(hamming_map(hash, known), 0.99);
  EXPECT_GT(hamming_map(hash, draw(10, 10, 6)), 0.9);
}

TEST_F(Hashing, GivesDistinctBitsFromFewerShapesThanBits) {
  for (const Index bits : {1, 8, 100}) {
    const Bits codes = hash_bags(*cpu, learn(draw(0, 2, 2), bits), draw(0, 200, 1).rows);
    EXPECT_EQ(codes.cols(), bits);
    EXPECT_EQ(std::ssize(informative_atoms(codes.transposed())), bits);
  }
}

TEST_F(Hashing, CopesWithOneClassLoneShapesAndAnyLengthOfBag) {
  for (const Bags& bags : {draw(0, 1, 5), draw(0, 5, 1), draw(0, 2, 1, 1), draw(0, 3, 2, 300)}) {
    const Bits codes = hash_bags(*cpu, learn(bags, 16), bags.rows);
    EXPECT_EQ(codes.cols(), 16);
    EXPECT_FALSE(informative_atoms(codes.transposed()).empty());
  }
  const Bags equal = {{3, 1, {0.1F, 0.1F, 0.1F}}, {0, 0, 1}};
  EXPECT_THAT([&] { learn(equal, 8); }, IsRefusedWith("hash.bits", "same bag"));
}

TEST_F(Hashing, IsStoredWhole) {
  const Bags bags = draw(0, 5, 3);
  const ShapeHash hash = learn(bags, 20);
  StoredModel stored;
  store_hash(hash, stored);
  EXPECT_EQ(hash_bags(*cpu, restore_hash(stored, 20, 24), bags.rows),
            hash_bags(*cpu, hash, bags.rows));
  EXPECT_THAT([&] { restore_hash(stored, 21, 24); }, IsRefusedWith("damaged", "hash_dictionary"));
}

}  // namespace
}  // namespace taskdict
