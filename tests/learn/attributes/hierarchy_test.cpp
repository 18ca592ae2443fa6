#include "learn/attributes/relatedness/hierarchy.hpp"

#include "io/array/matrix_file.hpp"
#include "io/dataset/fixture.hpp"
#include "io/table.hpp"

namespace taskdict {
namespace {

class Hierarchies : public FolderTest {
 protected:
  double between(const char* a, const char* b, std::string_view text,
                 const Path& name = "tree.txt") const {
    return read_hierarchy(folder.write(name, text)).similarity(Strings{a, b})(0, 1);
  }
};

TEST_F(Hierarchies, ComeInManySpellings) {
  for (const char* text :
       {"all pet\npet cat\npet dog\n", "# is-a\r\nall\tpet\r\npet\tcat\r\npet\tdog",
        "My small tree\nParent,Child\nall things,pet\npet,cat\npet,dog\npet,dog",
        "My small tree\n\nall;pet\n;\n “pet” ; cat\npet;dog",
        "child,parent\nall,\npet,all\ncat,pet\ndog,pet",
        "child;note;parent\ncat;;pet\ndog;loud;pet\npet;;all"}) {
    EXPECT_DOUBLE_EQ(between("cat", "dog", text), 4.0 / (2 + 4)) << text;
  }
}

TEST_F(Hierarchies, TakeTheLongestDepthTheShortestLengthAndTheBestAncestor) {
  const char* text = "r a\na b\nb c\nr c\nc x\nc m\nm n\nn y\nm y\nr x\nr y\nother z";
  EXPECT_DOUBLE_EQ(between("x", "y", text), 8.0 / (1 + 2 + 8));
  EXPECT_DOUBLE_EQ(between("c", "x", text), 8.0 / (1 + 8));
  EXPECT_EQ(between("x", "x", text), 1);
  EXPECT_EQ(between("x", "z", text), 0);
}

TEST_F(Hierarchies, MatchEquation10OnRandomGraphs) {
  constexpr Index nodes = 30;
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    // Parents come before their children, so one pass finds all depths and lengths.
    Hierarchy hierarchy;
    Strings names;
    std::vector<double> depths(nodes, 1);
    Matrix<double> lengths(nodes, nodes, std::vector<double>(nodes * nodes, HUGE_VAL));
    for (Index child = 0; child < nodes; ++child) {
      hierarchy.add_node(names.emplace_back(std::to_string(child)));
      lengths(child, child) = 0;
      for (Index edges = child == 0 ? 0 : random.below(4); edges > 0; --edges) {
        const Index parent = random.below(child);
        hierarchy.add_edge(names[parent], names[child]);
        depths[child] = std::max(depths[child], depths[parent] + 1);
        for (Index above = 0; above < child; ++above)
          lengths(child, above) = std::min(lengths(child, above), lengths(parent, above) + 1);
      }
    }
    Matrix<double> expected(nodes, nodes);
    for (Index a = 0; a < nodes; ++a) {
      for (Index b = 0; b < nodes; ++b) {
        for (Index above = 0; above < nodes; ++above) {
          const double length = lengths(a, above) + lengths(b, above);
          expected(a, b) =
              std::max(expected(a, b), 2 * depths[above] / (length + 2 * depths[above]));
        }
      }
    }
    EXPECT_LT(relative_error(hierarchy.similarity(names), expected), 1e-14) << trial;
  }
}

TEST_F(Hierarchies, MayBeVeryDeep) {
  constexpr int depth = 200'000;
  Hierarchy chain;
  for (int i = depth; i > 1; --i) chain.add_edge(std::to_string(i - 1), std::to_string(i));
  EXPECT_DOUBLE_EQ(chain.similarity(Strings{"1", std::to_string(depth)})(0, 1), 2.0 / (depth + 1));
}

TEST_F(Hierarchies, AreRefusedIfManyClassesAreVeryDeep) {
  Hierarchy chain;
  Strings classes = {"0"};
  for (int i = 1; i < 3200; ++i)
    chain.add_edge(std::to_string(i - 1), classes.emplace_back(std::to_string(i)));
  EXPECT_THAT([&] { chain.similarity(classes); }, IsRefusedWith("too deep", "limit"));
}

TEST_F(Hierarchies, FollowHypernymsAndInstancesInWordNet) {
  std::string text =
      "  1 A licence\n"
      "00000010 03 n 01 top 0 001 ~ 00000020 n 0000 | a gloss\n"
      "00000020 03 n 0a a 0 b 0 c 0 d 0 e 0 f 0 g 0 h 0 i 0 j 0 001 @ 00000010 n 0000 | ten words\n"
      "00000030 03 n 01 kind 0 002 #p 00000040 n 0000 @ 00000020 n 0000 | @ 00000040 n 0000\n"
      "00000040 03 n 01 One 0 001 @i 00000020 n 0000 | a gloss\n";
  EXPECT_DOUBLE_EQ(between("n00000030", "n00000040", text, "data.noun"), 4.0 / (2 + 4));
  text += "00000050 03 n 01 cut 0 002 @ 00000020 n 0000 @ 000";
  EXPECT_THAT([&] { between("", "", text, "data.noun"); }, IsRefusedWith("line 6", "damaged"));
}

TEST_F(Hierarchies, NameTheFault) {
  EXPECT_THAT([&] { between("r", "x", "r a\na b\nb c\nc a\nc x"); },
              IsRefusedWith("cycle a, c, b"));
  EXPECT_THAT([&] { between("a", "a", "a a"); }, IsRefusedWith("a is its own ancestor"));
  EXPECT_THAT([&] { between("a", "b", "a b\nb big cat"); }, IsRefusedWith("tree.txt: line 2"));

  EXPECT_THAT([&] { between("a", "b", "a b\nb"); }, IsRefusedWith("line 2", "missing"));
  EXPECT_THAT([&] { between("a", "b", "parent child"); }, IsRefusedWith("no parents"));

  const Path nodes = folder.write("nodes.csv", "class,node\ncat,n1\ndog,n2\ndog,n3\n");
  EXPECT_THAT(read_class_nodes(nodes, Strings{"cat"}), ElementsAre("n1"));
  EXPECT_THAT([&] { read_class_nodes(nodes, Strings{"dog"}); },
              IsRefusedWith("line 4", "n2 and n3"));
  EXPECT_THAT([&] { read_class_nodes(nodes, Strings{"ant", "cat", "bee"}); },
              IsRefusedWith("no node for ant, bee"));
}

double error_on_animals(const Path& hierarchy) {
  Strings classes;
  TableReader list(shared_path("data/awa/classes.txt"), TableReader::one_column);
  while (const auto row = list.next()) classes.push_back(row->cells[1]);
  const Strings nodes = read_class_nodes(shared_path("data/awa/synsets.csv"), classes);
  return relative_error(read_hierarchy(hierarchy).similarity(nodes),
                        read_matrix<double>(shared_path("reference/awa-relatedness.npy")));
}

TEST_F(Hierarchies, MatchTheReference) {
  REQUIRE_SHARED_DATA();
  EXPECT_LT(error_on_animals(shared_path("data/wordnet.is_a.txt")), 1e-14);
}

TEST_F(Hierarchies, MatchTheReferenceFromWordNetItself) {
  REQUIRE_SHARED_DATA();
  const Path nouns = "/usr/share/wordnet/data.noun";
  if (!std::filesystem::exists(nouns)) GTEST_SKIP() << "install Debian's wordnet-base";
  EXPECT_LT(error_on_animals(nouns), 1e-14);
}

}  // namespace
}  // namespace taskdict
