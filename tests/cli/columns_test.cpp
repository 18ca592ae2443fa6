// Rows meet their labels, and columns their model, by name; and only features are features.
#include "cli/blobs.hpp"

namespace taskdict {

TEST_F(Blobs, TheOrderOfRowsAndColumnsChangesNothing) {
  const Matrix<double> x = blobs(60, 0);
  const Matrix<double> fresh = blobs(60, 1);
  for (const std::string heading : {"", "id", "Unnamed: 0", "ImageId", "word"}) {
    const std::uint64_t seed = heading.size();
    folder.write("d/features.csv",
                 table_of(heading + ",a,b,c,d,e,f", shuffled(60, seed),
                          [&](Index i) { return fmt::format("s{},{}", i, cells_of(x, i)); }));
    folder.write("d/labels.csv", table_of("label,id", shuffled(70, seed + 1), [](Index i) {
                   return fmt::format("{},s{}", i / 20, i);
                 }));
    ask(train(csv + "--set data.labels=labels.csv"));

    const std::vector<Index> order = shuffled(6, seed);
    std::string header = "remark";
    for (const Index j : order) header += fmt::format(",{}", "abcdEF"[j]);
    const Matrix<double> mixed = fresh.transposed().select_rows(order).transposed();
    folder.write("new.csv", table_of(header + ",age", all,
                                     [&](Index i) { return "fine," + cells_of(mixed, i) + ",7"; }));
    EXPECT_EQ(predictions("new.csv"), blob_labels(60)) << heading;
  }
  folder.write("new.csv", "a,b,c,d,e,g\n1,2,3,4,5,6\n");
  EXPECT_THAT(refusal("predict model new.csv --out x"), Says("lacks 1 of the columns", "'f'"));
  folder.write("d/labels.csv", table_of("id,label", numbers_between(1, 61),
                                        [](Index i) { return fmt::format("s{},{}", i, i % 3); }));
  EXPECT_THAT(refusal(train(csv + "--set data.labels=labels.csv")),
              Says("no entry for 1 of the rows", "s0"));
}

TEST_F(Blobs, ScoresMeetTheirRowsByNameAndKeepAFarOrigin) {
  const Matrix<double> x = blobs(60, 0);
  folder.write("d/features.csv", table_of("id,a,b,c,d,e,f", all, [&](Index i) {
                 return fmt::format("{},{}", i, cells_of(x, i));
               }));
  folder.write("d/y.csv", table_of("id,time", shuffled(60, 3), [](Index i) {
                 return fmt::format("{},{}", i, 1'700'000'001 + i / 20 * 10);
               }));
  ask(train(csv + "--set data.scores=y.csv"));
  predictions("d/features.csv");
  const Matrix<double> answers = matrix("answers");
  for (const Index i : all)
    EXPECT_NEAR(answers(i, 0), 1'700'000'001 + 10 * std::floor(static_cast<double>(i) / 20), 4.9);
}

TEST_F(Blobs, ShuffledRowNumbersBesideUnnamedRowsHaveTwoMeanings) {
  write_folder(blobs(60, 0));
  folder.write("d/labels.txt", table_of("id,label", shuffled(60, 1),
                                        [](Index i) { return fmt::format("{},{}", i, i / 20); }));
  EXPECT_THAT(refusal(train()), Says("labels.txt", "another order", "Sort it"));
}

TEST_F(Blobs, IdsAndLabelsAreNoFeatures) {
  const Matrix<double> x = blobs(60, 0, 0);
  const auto write = [&](const std::string& first, const std::string& last) {
    folder.write("d/features.csv", table_of(first + ",a,b,c,d,e,f," + last, all, [&](Index i) {
                   return fmt::format("{},{},{}", 100 + 2 * i, cells_of(x, i), i / 20);
                 }));
  };
  write("id", "Label");
  EXPECT_EQ(ask(train(csv))["dimension"], 6);  // The table brings its own labels.
  folder.write("d/labels.txt", blob_labels(60));
  EXPECT_EQ(ask(train(csv))["dimension"], 6);
  write("serial", "label");
  EXPECT_THAT(refusal(train(csv)),
              Says("column serial numbers the rows", "data.keep_columns=serial"));
  EXPECT_EQ(ask(train(csv + "--set data.keep_columns=serial"))["dimension"], 7);
  write("id", "kind");
  EXPECT_THAT(refusal(train(csv)), Says("column kind repeats"));
  write("id", "class");
  folder.write("d/labels.txt",
               table_of("label", all, [](Index i) { return std::to_string(i % 2); }));
  EXPECT_THAT(refusal(train(csv)), Says("column class", "differs"));
}

TEST_F(Blobs, AHeaderOfNumbersIsNoSample) {
  write_folder(blobs(60, 0));
  ask(train());
  folder.write("new.csv", "0,1,2,3,4,5\n0,8,0,0,0,0\n0,0,8,0,0,0\n");
  EXPECT_THAT(refusal("predict model new.csv --out x"), Says("line 1", "header"));
  for (const char* text : {"id,0,1,2,3,4,5\np,0,8,0,0,0,0\nq,0,0,8,0,0,0\n",
                           "0,1,2,3,4,5,label\n0,8,0,0,0,0,2\n0,0,8,0,0,0,2\n"}) {
    folder.write("new.csv", text);
    EXPECT_EQ(predictions("new.csv"), "0\n1\n");
  }
}

TEST_F(Blobs, TheModelKeepsTheBaseOfLibsvmIndices) {
  std::string lines = "0 0:1 1:8\n";
  for (const Index i : all)
    lines += fmt::format("{} {}:{}\n", i % 3, 1 + i % 3, 8 + 0.01 * static_cast<double>(i));
  folder.write("d/train.svm", lines);
  ask(train("--set data.features=train.svm"));
  folder.write("new.svm", "9 1:8\n9 2:8\n9 3:8\n");
  EXPECT_EQ(predictions("new.svm"), "0\n1\n2\n");
}

TEST_F(Blobs, NeitherAFarOriginNorAUnitHidesTheClasses) {
  const auto changed = [](Matrix<double> x, double offset, double unit) {
    for (Index i = 0; i < x.size(); ++i)
      x.data()[i] = x.data()[i] * (i % 6 == 0 ? unit : 1) + offset;
    return x;
  };
  for (const auto& [offset, unit] : {std::pair(1e8, 1.0), {-3e13, 1.0}, {0.0, 1e3}}) {
    write_folder(changed(blobs(60, 0), offset, unit));
    ask(train());
    folder.write("new.npy", encode_npy(changed(blobs(60, 1), offset, unit)));
    EXPECT_EQ(predictions("new.npy"), blob_labels(60)) << offset;
  }
}

TEST_F(Blobs, ForcedBitsDifferOnTightClusters) {
  for (const double gap : {8, 30, 100}) {
    write_folder(blobs(150, 0, gap));
    ask(train("--set dictionary.min_atoms=64 --set dictionary.max_atoms=64"));
    ask("encode model d --out bits.npy --overwrite");
    const Matrix<double> bits = matrix("bits.npy").transposed();
    std::set<std::vector<bool>> splits;
    for (Index k = 0; k < bits.rows(); ++k) {
      std::vector<bool> split;
      for (const double bit : bits.row(k)) split.push_back(bit != bits(k, 0));
      splits.insert(split);
    }
    EXPECT_GE(splits.size(), 58) << gap;
    EXPECT_EQ(predictions("d"), blob_labels(150)) << gap;
  }
}

}  // namespace taskdict
