// Binary shape codes, `index` and `query`.
#include "cli/program.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

class Searching : public Program {
 protected:
  using Ranking = std::vector<std::pair<double, Index>>;

  // On bits, the L1 distance is Hamming's.
  static Ranking brute_force(const Matrix<double>& rows, Index query, Index count) {
    Ranking all;
    for (Index i = 0; i < rows.rows(); ++i) {
      all.emplace_back(l1_distance(rows.row(query), rows.row(i)), i);
    }
    std::ranges::sort(all);
    all.resize(count);
    return all;
  }

  static Ranking ranking_in(const nlohmann::json& answer, Index query) {
    Ranking ranking;
    for (const auto& match : answer["results"][query]["matches"]) {
      ranking.emplace_back(match["distance"], match["id"]);
    }
    return ranking;
  }

  std::string contents(const std::string& name) const { return read_bytes(folder / name); }
};

class SearchingShapes : public Searching {
 protected:
  SearchingShapes() {
    ask("figures --out figures --identities 3 --poses 4");
    folder.write("brief.toml",
                 "mesh.eigenpairs = 12\ndictionary = {atoms = 12, samples = 1000, iterations = 3}\n"
                 "training.adam.steps = 2\nsplit = {count = 1, train_per_class = 2}\n");
  }

  void train(const std::string& flags) const {
    ask("train brief.toml --data figures --cache cache " + flags);
  }
};

TEST_F(SearchingShapes, RanksByBitsByBagsOrByOneAfterTheOther) {
  train("--out model --set hash.bits=20 --threads 1");
  train("--out again --set hash.bits=20 --threads 3");
  EXPECT_TRUE(contents("model") == contents("again"));
  const std::string inputs = " figures --cache cache ";
  ask("encode model" + inputs + "--out bags.npy");
  ask("encode model" + inputs + "--out bits.npy --binary");
  ask("encode model" + inputs + "--out packed.npy --packed");
  ask("index model" + inputs + "--out index");
  remove(folder / "model");
  const Matrix<double> bags = matrix("bags.npy");
  const Matrix<double> bits = matrix("bits.npy");
  ASSERT_EQ(bits.cols(), 20);
  EXPECT_TRUE(read_archive(folder / "index").at("codes.npy") == contents("packed.npy"));

  const auto by_bits = ask("query index" + inputs + "-k 99");
  const auto by_bags = ask("query index" + inputs + "-k 5 --metric l1");
  const auto by_both = ask("query index" + inputs + "-k 4 --rerank 4");
  for (Index q = 0; q < 12; ++q) {
    EXPECT_EQ(ranking_in(by_bits, q), brute_force(bits, q, 12));
    EXPECT_EQ(ranking_in(by_bags, q), brute_force(bags, q, 5));
    Ranking shortlist = brute_force(bits, q, 4);
    for (auto& [distance, i] : shortlist) distance = l1_distance(bags.row(q), bags.row(i));
    std::ranges::sort(shortlist);
    EXPECT_EQ(ranking_in(by_both, q), shortlist);
  }
  EXPECT_EQ(by_bags["results"][5]["matches"][0]["name"], "figures/figure01-pose01.off");
  EXPECT_THAT(run("query index figures/figure01-pose01.off --rerank 12").out,
              Says("    1  0           figures/figure01-pose01.off (figure01)\n"));
  EXPECT_THAT(refusal("query index figures -k 5 --rerank 4"), Says("--rerank", "-k"));
  EXPECT_THAT(refusal("query index figures --rerank 12 --metric hamming"), Says("cannot be"));
}

TEST_F(SearchingShapes, AddsWithoutTheEarlierFilesAndSearchesWithoutBits) {
  train("--out model --set dictionary.method=vq --set distance.kind=chi2");
  ask("index model figures/figure00* figures/figure01* --cache cache --out whole");
  ask("index model figures/figure00* --cache cache --out index");
  shell("rm figures/figure00*");
  const std::string add = "index model figures/figure01* --cache cache --out index --add";
  EXPECT_EQ(ask(add)["added"], 4);
  EXPECT_EQ(ask(add)["repeated"].size(), 4);
  EXPECT_TRUE(contents("index") == contents("whole"));

  folder.write("bad.off", "OFF\n3 1 0\n");
  const std::string query = "query index bad.off figures/figure01-pose02.off";
  EXPECT_THAT(refusal(query), Says("bad.off", "--skip-bad"));
  const auto answer = ask(query + " --skip-bad");
  EXPECT_EQ(answer["metric"], "chi2");
  EXPECT_EQ(ranking_in(answer, 0).front(), std::pair(0.0, Index{6}));
  EXPECT_THAT(refusal(query + " --rerank 10"), Says("index: has no bits", "hash.bits"));
  EXPECT_THAT(refusal("encode model figures --binary --out x.npy"), Says("model", "hash.bits"));
}

TEST_F(SearchingShapes, RunScoresTheBitsOfEveryDictionaryAndLeavesItsBagsAlone) {
  const std::string command = "run brief.toml --data figures --cache cache";
  const auto plain = ask(command);
  const auto hashed = ask(command + " --set hash.bits=16 --out out");
  const auto splits = nlohmann::json::parse(contents("out/splits.json"));
  std::string files;
  std::string labels;
  for (const std::string name : splits[0]["test"]) {
    files.append(" figures/").append(name);
    labels.append(name, 0, name.find('-')).append("\n");
  }
  folder.write("labels.txt", labels);
  for (const std::string method : {"vq", "unsupervised", "supervised"}) {
    EXPECT_EQ(mean_of(hashed, method), mean_of(plain, method));
    ask(fmt::format("encode out/models/{}-split1.model{} --cache cache --binary --out {}.npy",
                    method, files, method));
    EXPECT_EQ(
        ask(fmt::format("evaluate {}.npy --labels labels.txt --metric hamming", method))["map"],
        mean_of(hashed, method, "map", "hamming"));
  }
}

class SearchingRows : public Searching {
 protected:
  SearchingRows() {
    Random random(1);
    std::string labels;
    for (int i = 0; i < 30; ++i) labels += fmt::format("class{}\n", i % 3);
    folder.write("data/labels.txt", labels);
    folder.write("data/features.npy", encode_npy(random_matrix(30, 6, random)));
    for (const char* name : {"a.npy", "b.npy", "c.npy"}) {
      folder.write(name, encode_npy(random_matrix(2, 6, random)));
    }
    ask(train + "--out model");
    ask("index model data --out index");
  }

  const std::string train =
      "train \"$CONFIGS/attributes.toml\" --data data --set embedding.enabled=false ";
};

TEST_F(SearchingRows, NamesRowsAndKeepsTiesInOrder) {
  ask("encode model data --binary --out bits.npy");
  const auto answer = ask("query index data -k 12 --metric hamming");
  for (Index q = 0; q < 30; ++q) {
    EXPECT_EQ(ranking_in(answer, q), brute_force(matrix("bits.npy"), q, 12));
  }
  const auto& match = answer["results"][0]["matches"][3];
  const int id = match["id"];
  EXPECT_EQ(match["name"], fmt::format("data/features.npy#{}", id));
  EXPECT_EQ(match["label"], fmt::format("class{}", id % 3));

  folder.write("names.txt", "one, first.jpg\r\ntwo.jpg\r\n");
  ask("index model a.npy --names names.txt --out named");
  EXPECT_EQ(read_archive(folder / "named").at("names.txt"), "one, first.jpg\ntwo.jpg\n");
  EXPECT_THAT(refusal("query named data --names names.txt"), Says("2 names for 30 rows"));
  EXPECT_THAT(refusal("query index a.npy --rerank 20"), Says("only bits", "--vectors"));
}

TEST_F(SearchingRows, RanksByReconstructionsAndReranksByStoredVectors) {
  ask("index model data --vectors --out full");
  ask("index model a.npy --out full --add");
  ask("encode model data a.npy --out bits.npy");
  const Matrix<double> bits = matrix("bits.npy");
  const Matrix<double> vectors =
      decode_npy<double>(read_archive(folder / "full").at("vectors.npy"), "");
  const Archive model = read_archive(folder / "model");
  const Matrix<double> atoms = decode_npy<double>(model.at("dictionary.npy"), "");
  // Six dimensions get a seventh, of 1.
  Matrix<double> rebuilt(32, 7);
  for (Index i = 0; i < 32; ++i) {
    std::ranges::copy(decode_npy<double>(model.at("offset.npy"), "").values(),
                      rebuilt.row(i).begin());
    for (Index at = 0; at < atoms.size(); ++at)
      rebuilt(i, at % 6) += bits(i, at / 6) * atoms.data()[at];
    rebuilt(i, 6) = 1;
    scale_to_unit_norm(rebuilt.row(i));
  }

  const auto by_codes = ask("query full data -k 32");
  const auto by_both = ask("query full data -k 3 --rerank 5");
  EXPECT_EQ(by_codes["metric"], "asymmetric");
  for (Index q = 0; q < 30; ++q) {
    Ranking ranking = ranking_in(by_codes, q);
    ASSERT_EQ(ranking.size(), 32);
    EXPECT_TRUE(std::ranges::is_sorted(ranking, {}, &Ranking::value_type::first));
    for (auto& [distance, i] : ranking) {
      EXPECT_NEAR(distance * distance, squared_distance(vectors.row(q), rebuilt.row(i)), 1e-4);
      distance = std::sqrt(squared_distance(vectors.row(q), vectors.row(i)));
    }
    std::sort(ranking.begin(), ranking.begin() + 5);
    for (Index j = 0; j < 3; ++j) EXPECT_EQ(ranking_in(by_both, q)[j].second, ranking[j].second);
  }
  EXPECT_THAT(refusal("index model a.npy --out index --add --vectors"), Says("holds no vectors"));
}

TEST_F(SearchingRows, VersionOneRanksAsymmetricallyOnRequestAndOnceExtended) {
  const Path stored = Path(TASKDICT_SOURCE_DIR) / "tests/stored";
  copy(stored / "cases/index1_attributes/index", folder / "old");
  copy(stored / "data/features/features.csv", folder / "rows.csv");
  Archive model;
  for (const auto& [name, bytes] : read_archive(folder / "old")) {
    if (name.starts_with("model/")) model[name.substr(6)] = bytes;
  }
  write_archive(folder / "old.model", model);
  EXPECT_EQ(ask("query old rows.csv")["metric"], "hamming");
  const auto before = ask("query old rows.csv -k 1 --metric asymmetric");
  folder.write("one.csv", "0,0,0,9,9\n0,0,0,9,8\n");
  ask("index old.model one.csv --out old --add");
  EXPECT_EQ(ask("inspect old")["format_version"], 2);
  EXPECT_EQ(ask("query old rows.csv -k 1")["results"], before["results"]);
}

TEST_F(SearchingRows, PredictWritesProbabilitiesUnderTheirLabels) {
  ask("predict model data --out classes.txt");
  ask("predict model data --probabilities --out chances.csv");
  EXPECT_THAT(contents("chances.csv"), testing::StartsWith("class0,class1,class2\n"));
  const Matrix<double> chances = matrix("chances.csv");
  std::string likeliest;
  for (Index i = 0; i < chances.rows(); ++i) {
    EXPECT_NEAR(chances(i, 0) + chances(i, 1) + chances(i, 2), 1, 1e-5);
    likeliest +=
        fmt::format("class{}\n", std::ranges::max_element(chances.row(i)) - chances.row(i).begin());
  }
  EXPECT_EQ(likeliest, contents("classes.txt"));
  ask(train + "--out clusters --set classifier.clusters=2");
  EXPECT_THAT(refusal("predict clusters data --probabilities --out x"),
              Says("clusters: ", "no probabilities"));
}

TEST_F(SearchingRows, AddsAtOnceLoseNothing) {
  shell(fmt::format("(for f in a b c; do '{}' index model $f.npy --out index --add & done; wait)",
                    TASKDICT_PROGRAM));
  const auto report = ask("inspect index");
  EXPECT_EQ(report["entries"], 36);
  EXPECT_EQ(report["labelled"], 30);
  EXPECT_EQ(report["model"]["task"], "attributes");
}

TEST_F(SearchingRows, ARefusalLeavesTheIndexAsItWas) {
  ask("index model a.npy --out index --add");
  const std::string before = contents("index");
  ask(train + "--out other --seed 1");
  folder.write("a.npy", contents("b.npy"));
  EXPECT_THAT(refusal("index model b.npy --out index"), Says("--add", "--overwrite"));
  EXPECT_THAT(refusal("index other b.npy --out index --add"), Says("index", "another model"));
  EXPECT_THAT(refusal("index model a.npy --out index --add"), Says("a.npy#", "--overwrite"));
  EXPECT_THAT(refusal("index model b.npy absent.npy --out index --add"), Says("--skip-bad"));
  EXPECT_THAT(refusal("index model b.npy --out absent --add"), Says("absent: no such index"));
  EXPECT_THAT(refusal("query model b.npy"), Says("model: not a taskdict index"));
  EXPECT_TRUE(contents("index") == before);

  const auto report = ask("index model a.npy absent.npy --out index --add --overwrite --skip-bad");
  EXPECT_EQ(report["entries"], 32);
  EXPECT_EQ(report["replaced"].size(), 2);
  EXPECT_EQ(report["skipped"].size(), 1);
}

}  // namespace taskdict
