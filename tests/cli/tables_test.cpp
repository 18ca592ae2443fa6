// What a table says beside its numbers reaches every task.
#include "cli/blobs.hpp"

namespace taskdict {

class NamedTables : public Blobs {
 protected:
  /// With the ids s0, s1 and so on.
  std::string named_rows(std::span<const Index> rows) const {
    return table_of("id,a,b,c,d,e,f", rows,
                    [&](Index i) { return fmt::format("s{},{}", i, cells_of(x, i)); });
  }

  std::string named_labels(const std::string& more = "") const {
    return table_of("id,label" + more, shuffled(60, 3), [&](Index i) {
      return fmt::format("s{},{}{}", i, i / 20,
                         more.empty() ? ""
                         : i % 4 == 0 ? ",test"
                                      : ",train");
    });
  }

  const Matrix<double> x = blobs(60, 1);
  const std::string learn =
      "train dictionary --data d/features.csv --set dictionary.atoms=6 --out model";
};

TEST_F(NamedTables, AColumnSplitHoldsOutItsRows) {
  const auto expect_split = [&] {
    EXPECT_EQ(ask(train(csv)).at("samples"), 45);
    EXPECT_EQ(ask(train(csv + "--set split.random=true")).at("samples"), 60);
    ask("run attributes --data d --out run --overwrite --set split.count=1 " + csv);
    std::vector<Index> tested = all;
    std::erase_if(tested, [](Index i) { return i % 4 != 0; });
    EXPECT_EQ(nlohmann::json::parse(read_bytes(folder / "run/splits.json"))[0].at("test"), tested);
  };
  folder.write("d/features.csv", table_of("a,b,c,d,e,f,Split,label", all, [&](Index i) {
                 return fmt::format("{},{},{}", cells_of(x, i), i % 4 == 0 ? "test" : "train",
                                    i / 20);
               }));
  expect_split();
  folder.write("d/features.csv", named_rows(all));
  folder.write("d/labels.txt", named_labels(",split"));
  expect_split();
}

TEST_F(NamedTables, ADictionaryFindsItsColumnsAndKeepsTheRowsNames) {
  folder.write("d/features.csv", named_rows(all));
  folder.write("labels.csv", named_labels());
  folder.write("reversed.csv", table_of("f,e,d,c,b,a,other", all, [&](Index i) {
                 return fmt::format("{},7", fmt::join(x.row(i).rbegin(), x.row(i).rend(), ","));
               }));
  ask(learn);
  ask("encode model d/features.csv --out z.npy");
  ask("code reversed.csv --dictionary model --out again.npy");
  EXPECT_EQ(matrix("again.npy"), matrix("z.npy"));
  EXPECT_GT(ask("evaluate z.npy --labels labels.csv").at("map"), 0.95);

  ask("code d/features.csv --dictionary d/features.csv --out z.npy --overwrite");
  ask("code reversed.csv --dictionary d/features.csv --out again.npy --overwrite");
  EXPECT_EQ(matrix("again.npy"), matrix("z.npy"));
}

TEST_F(NamedTables, AnIndexKnowsRowsByTheirIds) {
  write_folder(x);
  folder.write("one.csv", named_rows(all));
  folder.write("two.csv", named_rows(shuffled(60, 2)));
  ask(train());
  ask("index model one.csv --out index");
  ask("index model two.csv --out index --add");
  EXPECT_EQ(ask("inspect index").at("entries"), 60);
}

TEST_F(NamedTables, AHeaderOfWavelengthsIsNoSample) {
  const std::string scale = "400,410,420,430,440,450";
  folder.write("d/features.csv", table_of(scale + ",label", all, [&](Index i) {
                 return fmt::format("{},{}", cells_of(x, i), i < 20 ? "target" : "clutter");
               }));
  EXPECT_EQ(ask(train(csv)).at("samples"), 60);
  folder.write("indexed.csv", table_of("," + scale, all, [&](Index i) {
                 return fmt::format("{},{}", i, cells_of(x, i));
               }));
  EXPECT_EQ(ask("predict model indexed.csv --out answers").at("rows"), 60);
  folder.write("bare.csv", table_of(scale, all, [&](Index i) { return cells_of(x, i); }));
  EXPECT_THAT(refusal("predict model bare.csv --out more"),
              Says("bare.csv", "column names or data"));
  EXPECT_THAT(refusal("predict model indexed.csv --out answers.npy"), Says("writes text"));
}

}  // namespace taskdict
