#include "learn/dictionary/online.hpp"
#include <set>
#include "backend/cpu/cpu_backend.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/every_offer.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

namespace taskdict {

class Online : public testing::Test {
 protected:
  /// Each is the sum of two of the atoms, with random weights and signs.
  Matrix<float> mixtures(const Matrix<float>& atoms, Index count) {
    Matrix<float> weights(count, atoms.rows());
    for (Index i = 0; i < 2 * count; ++i)
      weights(i / 2, random.below(atoms.rows())) =
          static_cast<float>(random.uniform(0.5, 1) * sign(random.normal()));
    return product_of(weights, atoms);
  }

  OnlineDictionary learn(ConstView signals, const taskdict::Run& run) const {
    return learn_online(rows_of(signals), options, Random(1), run);
  }

  Index unused_atoms(const Matrix<float>& signals, const Matrix<float>& dictionary) const {
    const CsrMatrix codes = HostCoder(*backend, dictionary, options.coding).sparse_codes(signals);
    return dictionary.rows() - std::ssize(std::set(codes.columns.begin(), codes.columns.end()));
  }

  std::unique_ptr<Backend> backend = make_cpu_backend();
  Random random{3};
  OnlineOptions options = {.atoms = 12, .epochs = 2, .batch = 50, .coding = {.lambda = 0.1}};
};

TEST_F(Online, RecoversPlantedAtomsThatNoSignalEquals) {
  const Matrix<float> planted = random_unit_rows(40, 30, random);
  options = {.atoms = 48, .epochs = 8, .batch = 200, .coding = {.lambda = 0.15}};
  const auto [dictionary, objectives, unused] = learn(mixtures(planted, 2000), {*backend});
  const Matrix<float> cosines = product_of(planted, dictionary, {.b = Transpose::yes});
  for (Index k = 0; k < planted.rows(); ++k) {
    const auto [least, most] = std::ranges::minmax(cosines.row(k));
    EXPECT_GT(std::max(-least, most), 0.99) << k;
  }
  for (Index k = 0; k < dictionary.rows(); ++k)
    EXPECT_NEAR(squared_norm(dictionary.row(k)), 1, 1e-5);
  EXPECT_LT(objectives.back(), 0.9 * objectives.front());
}

TEST_F(Online, ReadsEverySignalOnceInAnEpochAndNeverMoreThanABatch) {
  const Matrix<float> signals = random_unit_rows(333, 5, random);
  std::vector<std::vector<Index>> asked;
  const SignalSource source = {333, 5, [&](std::span<const Index> rows) {
                                 asked.emplace_back(rows.begin(), rows.end());
                                 return signals.select_rows(rows);
                               }};
  learn_online(source, options, random, {*backend});
  std::vector<Index> seen;
  for (int batch = 1; batch <= 7; ++batch) {
    EXPECT_LE(asked[batch].size(), 50);
    seen.insert(seen.end(), asked[batch].begin(), asked[batch].end());
  }
  EXPECT_THAT(seen, testing::WhenSorted(numbers_between(0, 333)));
  EXPECT_NE(asked[1], asked[8]);
}

// Nine signals in ten are zero, so most atoms start as noise, which no signal has a use for.
TEST_F(Online, LeavesNoDeadAtoms) {
  Matrix<float> signals = random_unit_rows(4000, 60, random);
  for (Index i = 0; i < signals.rows(); ++i) {
    if (i % 10 != 0) std::ranges::fill(signals.row(i), 0.0F);
  }
  options = {.atoms = 260, .epochs = 1, .batch = 1000, .coding = {.lambda = 0.6}};
  const OnlineDictionary learnt = learn(signals, {*backend});
  EXPECT_EQ(learnt.unused_atoms, 0);
  EXPECT_EQ(unused_atoms(signals, learnt.dictionary), 0);
}

TEST_F(Online, CountsTheAtomsThatNoSignalCanKeepAliveAndRefusesCodesThatAreAllZero) {
  Matrix<float> signals(300, 40);
  signals(7, 0) = 1;
  options = {.atoms = 260, .epochs = 1, .coding = {.lambda = 0.9}};
  const OnlineDictionary learnt = learn(signals, {*backend});
  EXPECT_GT(learnt.unused_atoms, 200);
  EXPECT_EQ(learnt.unused_atoms, unused_atoms(signals, learnt.dictionary));
  options.coding.lambda = 2;
  EXPECT_THAT([&] { learn(signals, {*backend}); }, IsRefusedWith("coding.lambda = 2 is too large"));
}

TEST_F(Online, GoesOnFromEachCheckpointToTheSameBits) {
  const Matrix<float> signals = mixtures(random_unit_rows(10, 8, random), 130);
  EveryOffer whole;
  const OnlineDictionary expected = learn(signals, taskdict::Run{*backend}.with(whole));
  ASSERT_EQ(whole.moments.size(), 6);
  for (const EveryOffer::Stages& moment : whole.moments) {
    EveryOffer resumed;
    resumed.stages = moment;
    const OnlineDictionary found = learn(signals, taskdict::Run{*backend}.with(resumed));
    EXPECT_EQ(found.dictionary, expected.dictionary);
    EXPECT_EQ(found.objectives, expected.objectives);
  }
}

TEST_F(Online, LearnsTheSameOnRanksThatHoldOnlyTheirRows) {
  const Matrix<float> signals = mixtures(random_unit_rows(10, 8, random), 200);
  options.atoms = 130;
  // The third of four ranks has none.
  const std::array<Index, 5> starts = {0, 3, 120, 120, 200};
  expect_as_on_one_rank(4, 1e-30, [&](Communicator& ranks) {
    const Index first = ranks.count() == 1 ? 0 : starts[ranks.own()];
    const Index end = ranks.count() == 1 ? 200 : starts[ranks.own() + 1];
    const Matrix<float> own(signals.view().slice(first, end - first));
    return std::vector{learn(own, {*make_cpu_backend(), no_monitor(), ranks}).dictionary};
  });
}

}  // namespace taskdict
