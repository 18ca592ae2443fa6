#include "learn/attributes/relatedness/relatedness.hpp"
#include "core/parallel.hpp"
#include "dense.hpp"
#include "learn/attributes/relatedness/forms.hpp"
#include "learn/attributes/relatedness/groups.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

using Source = RelatednessSource;

/// The training samples are a shuffled part of the data set, and none has the label "e".
class Related : public FolderTest {
 protected:
  static constexpr Index total = 40;
  static constexpr Index samples = 31;

  Related() {
    random.shuffle(training);
    training.resize(samples);
  }

  void draw(TargetKind kind) {
    all = {kind, {}, {}, {}};
    if (kind == TargetKind::none) return;
    if (kind == TargetKind::scores) {
      for (Index i = 0; i < total; ++i) all.scores.push_back(static_cast<float>(random.below(20)));
      return;
    }
    all.names = {"a", "b", "e", "c", "d"};
    all.labels.assign(total, {2});
    for (const Index i : training) {
      std::vector<int> own{0, 1, 3, 4};
      if (kind == TargetKind::classes) {
        all.labels[i] = {own[i % 4]};
        continue;
      }
      random.shuffle(own);
      own.resize(random.below(4));
      std::ranges::sort(own);
      all.labels[i] = own;
    }
  }

  std::unique_ptr<Relatedness> make(Source source, const std::string& text = "") const {
    if (!text.empty()) folder.write("s.txt", text);
    const RelatednessOptions options{source, text.empty() ? "" : "s.txt", nodes, 3, 4};
    return make_relatedness(options, folder.path(), all, total, training, features);
  }
  auto making(Source source, const char* text = "") const {
    return [=, this] { make(source, text); };
  }

  void expect_by_classes(Source source, const std::string& text, const Weight& similarity) {
    for (const TargetKind kind : {TargetKind::classes, TargetKind::label_sets}) {
      draw(kind);
      expect_as_dense(*make(source, text), samples, [&](Index i, Index j) {
        double sum = 0;
        for (const int c : all.labels[training[i]]) {
          for (const int d : all.labels[training[j]]) sum += similarity(c, d);
        }
        return sum;
      });
    }
  }

  Random random{1};
  std::vector<Index> training = first_numbers(total);
  Matrix<float> features = random_matrix(samples, 3, random);
  TargetSet all;
  std::string nodes;
};

TEST_F(Related, ByEqualTargets) {
  for (const TargetKind kind : {TargetKind::classes, TargetKind::label_sets, TargetKind::scores}) {
    draw(kind);
    const Matrix<float> rows = all.select(training).matrix();
    expect_as_dense(*make(Source::labels), samples,
                    [&](Index i, Index j) { return std::ranges::equal(rows.row(i), rows.row(j)); });
  }
  draw(TargetKind::none);
  expect_as_dense(*make(Source::labels), samples, [](Index, Index) { return 0; });
}

TEST_F(Related, ByOverlap) {
  expect_by_classes(Source::overlap, "", std::equal_to());
}

TEST_F(Related, ByAMatrix) {
  expect_by_classes(Source::matrix, "0 0 0 0 0\n0 1 2 3 4\n0 2 4 6 8\n0 3 6 9 12\n0 4 8 12 16",
                    std::multiplies());
}

// Equation 10 gives 2/3 to siblings and 1/3 to cousins, which stretch to 1/2 and 0.
TEST_F(Related, ByAHierarchyStretchedOverTheTrainingClasses) {
  nodes = folder.write("nodes.csv", "a,1\nb,2\nc,3\nd,4\n");
  expect_by_classes(Source::hierarchy, "r x\nr y\nx 1\nx 2\ny 3\ny 4\nfar e", [](Index c, Index d) {
    return c == d ? 1 : c / 3 == d / 3 ? 0.125 : 0;
  });
}

TEST_F(Related, ByNeighbours) {
  const auto is_near = [&](Index i, Index j) {
    const auto distance = [&](Index m) {
      return squared_distance(features.row(i), features.row(m));
    };
    return std::ranges::count_if(first_numbers(samples),
                                 [&](Index m) { return distance(m) < distance(j); }) <= 4;
  };
  expect_as_dense(*make(Source::neighbours), samples,
                  [&](Index i, Index j) { return is_near(i, j) || is_near(j, i); });
}

TEST_F(Related, ByPairsWithRepeatsAndOtherSamples) {
  Matrix<double> weights(total, total);
  std::string text = "first,second,weight\n";
  for (int p = 0; p < 400; ++p) {
    const Index i = random.below(total);
    const Index j = random.below(total);
    const double weight = 0.25 * static_cast<double>(random.below(8));
    text += fmt::format("{},{},{}\n", i, j, weight);
    weights(i, j) = weights(j, i) = std::max(weights(i, j), weight);
  }
  expect_as_dense(*make(Source::pairs, text), samples,
                  [&](Index i, Index j) { return weights(training[i], training[j]); });
  EXPECT_EQ(make(Source::pairs, fmt::format("{} {}", training[0], training[1]))->mean_row_sum(),
            2.0 / samples);
}

TEST_F(Related, NamesTheFault) {
  EXPECT_THAT(making(Source::overlap), IsRefusedWith("relatedness.source", "have none"));
  EXPECT_THAT(making(Source::pairs), IsRefusedWith("relatedness.file"));
  EXPECT_THAT(making(Source::pairs, "1 2\n3 40"), IsRefusedWith("pair 2", "no row 40", "0 to 39"));
  EXPECT_THAT(making(Source::pairs, "1 2.5"), IsRefusedWith("no row 2.5"));
  EXPECT_THAT(making(Source::pairs, "1 2 -1"), IsRefusedWith("negative"));
  EXPECT_THAT(making(Source::pairs, "1 2 3 4"), IsRefusedWith("1 x 4"));
  draw(TargetKind::scores);
  EXPECT_THAT(making(Source::hierarchy, "a b"), IsRefusedWith("relatedness.source", "have scores"));
  draw(TargetKind::classes);
  EXPECT_THAT(making(Source::hierarchy, "a b"), IsRefusedWith("named c, d;", "relatedness.nodes"));
  EXPECT_THAT(making(Source::hierarchy, "a b\nc d\nd c"), IsRefusedWith("s.txt", "cycle c, d"));
}

TEST(Smoothing, AveragesOverEqualLabelsOrByWeights) {
  const Matrix<float> values(4, 1, {2, 4, 12, 7});
  const TargetSet targets{TargetKind::label_sets, {"a", "b"}, {{0}, {0, 1}, {0}, {1}}, {}};
  EXPECT_EQ(relate_by_equality(targets)->smooth(values, RowPartition(4)),
            Matrix<float>(4, 1, {7, 4, 7, 7}));
  EXPECT_EQ(relate_by_classes(targets, {})->smooth(values, RowPartition(4)),
            Matrix<float>(4, 1, {7, 4, 7, 7}));
  EXPECT_EQ(relate_by_pairs(4, {{0, 1, 20}, {0, 2, 10}})->smooth(values, RowPartition(4)),
            Matrix<float>(4, 1, {4.8F, 3, 7, 7}));
}

RC_GTEST_PROP(BitCounts, MatchAPlainSum, (std::uint64_t seed)) {
  Random random(seed);
  Bits codes = random_bits(1 + random.below(800), 1 + random.below(140), random);
  for (Index i = 0; i < codes.rows(); ++i) codes.set(i, 0, true);
  std::vector<int> counts(codes.cols());
  for (Index i = 0; i < codes.rows(); ++i) codes.for_each_one(i, [&](Index k) { ++counts[k]; });
  RC_ASSERT(count_ones(codes, first_numbers(codes.rows())) == counts);
}

TEST(RelatednessThreads, ChangeNoBit) {
  constexpr Index samples = 3000;
  constexpr Index classes = 150;
  Random random(2);
  TargetSet targets{TargetKind::classes, Strings(classes), {}, {}};
  std::vector<RelatedPair> pairs;
  for (Index i = 0; i < samples; ++i) {
    targets.labels.push_back({static_cast<int>(random.below(classes))});
    pairs.push_back({i, random.below(samples), static_cast<float>(random.uniform())});
  }
  Matrix<double> similarity(classes, classes);
  for (Index c = 0; c < classes; ++c) {
    for (Index d = 0; d <= c; ++d) similarity(c, d) = similarity(d, c) = random.uniform();
  }
  const Bits codes = random_bits(samples, 70, random);
  const int usual = thread_count();
  for (const auto& s : {relate_by_equality(targets), relate_by_classes(targets, similarity),
                        relate_by_pairs(samples, pairs)}) {
    const auto results = [&](int threads) {
      set_thread_count(threads);
      return std::tuple(s->disagreement(codes), s->flip_costs(codes, 5, 2000, 0.1).costs,
                        s->smooth(codes.unpacked(), RowPartition(codes.rows())));
    };
    EXPECT_TRUE(results(1) == results(3));
  }
  set_thread_count(usual);
}

}  // namespace
}  // namespace taskdict
