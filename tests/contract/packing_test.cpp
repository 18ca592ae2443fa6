#include "contract/fixture.hpp"
#include "core/bits.hpp"

namespace taskdict {

class Packing : public BackendTest {
 protected:
  /// Into words that start as all ones.
  Matrix<Word> pack(const Matrix<float>& values) {
    Matrix<Word> ones(values.rows(), words_for(values.cols()));
    std::ranges::fill(ones.values(), ~Word{0});
    DeviceMatrix<Word> words(*backend, ones);
    backend->pack(upload(values).view(), words.view());
    return words.download();
  }

  Matrix<float> unpack(const Matrix<Word>& words, Index cols) {
    auto values = poisoned(words.rows(), cols);
    backend->unpack(DeviceMatrix<Word>(*backend, words).view(), values.view());
    return values.download();
  }
};

TEST_F(Packing, SetsTheBitsOfPositiveValuesFromTheLowest) {
  EXPECT_EQ(pack({1, 6, {2, 0, -0.0F, 1e-30F, -1, 1}}), Matrix<Word>(1, 1, {0b101001}));
  EXPECT_EQ(unpack({1, 1, {0b101001}}, 6), Matrix<float>(1, 6, {1, 0, 0, 1, 0, 1}));
}

TEST_F(Packing, GoesThereAndBackAtAwkwardSizes) {
  for (const Index rows : {0, 1, 259}) {
    for (const Index cols : {0, 1, 8, 31, 32, 33, 63, 64, 65, 85, 200}) {
      const Matrix<float> values = random_matrix(rows, cols, random);
      Matrix<Word> words(rows, words_for(cols));
      Matrix<float> ones(rows, cols);
      for (Index i = 0; i < rows; ++i) {
        for (Index k = 0; k < cols; ++k) {
          if (values(i, k) <= 0) continue;
          words(i, k / 64) += Word{1} << k % 64;
          ones(i, k) = 1;
        }
      }
      EXPECT_EQ(pack(values), words) << cols;
      EXPECT_EQ(unpack(words, cols), ones) << cols;
    }
  }
}

TEST_F(Packing, RefusesTheWrongNumberOfWords) {
  DeviceMatrix<Word> words(*backend, 2, 1);
  EXPECT_THROW(backend->pack(poisoned(2, 65).view(), words.view()), std::invalid_argument);
  EXPECT_THROW(unpack({2, 2}, 64), std::invalid_argument);
}

}  // namespace taskdict
