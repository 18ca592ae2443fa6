#include "io/dataset/labels.hpp"

#include "fixture.hpp"
#include "io/array/npy.hpp"

namespace taskdict {
namespace {

class Labels : public FileTest {
 protected:
  using List = std::vector<std::string>;
  List labels(const Path& name, std::string_view bytes) const {
    return read_labels(folder.write(name, bytes));
  }
};

TEST_F(Labels, ComeFromListsAndTables) {
  for (const char* text : {
           "big cat\ndog\n",
           " big cat \r\n\r\n\"dog\"",
           "Label\nbig cat\ndog",
           "file,label\na.off,big cat\nb.off,dog",
           "a.off,big cat\nb.off,dog",
           "big cat\ta.off\ndog\tb.off",
           "Labels\n\nAge;Class;File name\n3;big cat;a\n;dog;b",
           "Labels, version 2\na.off,big cat\nb.off,dog",
           "Datei;Klasse\na.off;big cat\nb.off;dog",
           "id,label\n1,big cat\nid,label\n2,dog",
       }) {
    EXPECT_EQ(labels("a.csv", text), (List{"big cat", "dog"})) << text;
  }
}

TEST_F(Labels, KeepLinesThatOnlyLookLikeTables) {
  EXPECT_EQ(labels("a.txt", "sky,sea\nsky\nsea,sand"), (List{"sky,sea", "sky", "sea,sand"}));
  EXPECT_EQ(labels("a.txt", "class\nroom\nclass"), (List{"class", "room", "class"}));
}

TEST_F(Labels, ComeFromNumbers) {
  EXPECT_EQ(labels("a.npy", encode_npy(Matrix<double>(1, 4, {3, -0., 2.5, 1e7}))),
            (List{"3", "0", "2.5", "10000000"}));
  EXPECT_REFUSED(labels("a.npy", encode_npy(one_to_six())), "one row or one column", "2 x 3");
}

TEST_F(Labels, FollowTheIdsOfAClaFileOnlyIfTheyNumberTheRows) {
  const std::string start = "PSB 1\n3 3\n\nanimal 0 0\n\ndog animal 1\n2\n\ncat animal 2\n1\n";
  EXPECT_EQ(labels("a.cla", start + "0"), (List{"cat", "cat", "dog"}));
  EXPECT_EQ(labels("a.cla", start + "3"), (List{"cat", "dog", "cat"}));
  EXPECT_EQ(labels("a.cla", start + "9"), (List{"dog", "cat", "cat"}));
}

TEST_F(Labels, NameTheFaultOfAClaFile) {
  EXPECT_REFUSED(labels("a.cla", "PSB 1\n1 2\ncat 0 2\n1\n"), "cut short", "class cat");
  EXPECT_REFUSED(labels("a.cla", "PSB 1\n2 2\ncat 0 2\n1\ndog 0 1\n2"), "line 5", "model 2 of 2");
  EXPECT_REFUSED(labels("a.cla", "PSB 1\n1 2\ncat 0 1\n1\n2"), "line 5", "class parent count");
  EXPECT_REFUSED(labels("a.cla", "PSB 1\n1 2\ncat 0 1\n1"), "promises 1 classes and 2 models");
  EXPECT_REFUSED(labels("a.cla", "cat\ndog"), "not a .cla file");
}

TEST_F(Labels, NameTheFaultOfATable) {
  EXPECT_REFUSED(labels("a.csv", "file,label\na.off,cat\nb.off,"), "line 3", "label is missing");
  EXPECT_REFUSED(labels("a.csv", "file,label\n,cat\nb.off,dog"), "line 2", "name is missing");
  EXPECT_REFUSED(labels("a.csv", "file,label\na.off,cat, big"), "line 2", "3 cells");
  EXPECT_REFUSED(labels("a.csv", "label,label\ncat,dog"), "two columns are headed 'label'");
  EXPECT_REFUSED(labels("a.csv", "1,cat\n2,dog"), "which of 2 columns");
  EXPECT_REFUSED(labels("a.csv", "file,label\n"), "no labels");
}

TEST_F(Labels, ComeFromRealFiles) {
  REQUIRE_SHARED_DATA();
  const List people = read_labels(shared_path("data/shrec14-pooled/desc_shrec14_real.mat:C"));
  EXPECT_EQ(people.size(), 400U);
  EXPECT_EQ(std::ranges::count(people, "3"), 10);
  EXPECT_EQ(read_labels(shared_path("formats/features/tosca_sumner_test.cla")).size(), 66U);
  EXPECT_EQ(read_labels(shared_path("data/awa/labels.txt")).size(), 30475U);
}

}  // namespace
}  // namespace taskdict
