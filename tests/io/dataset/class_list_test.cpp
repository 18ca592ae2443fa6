#include "fixture.hpp"
#include "io/dataset/feature_set.hpp"

namespace taskdict {
namespace {

class ClassList : public FolderTest {
 protected:
  std::vector<Index> samples(std::string_view list) const {
    return samples_of_classes(targets, folder.write("classes.txt", list));
  }

  TargetSet targets{TargetKind::label_sets,
                    {"4 by 4", "big cat", "dog", "unused"},
                    {{2}, {0, 2}, {}, {1}, {0, 1}},
                    {}};
};

TEST_F(ClassList, MayBeNumberedOrHeaded) {
  for (const char* list :
       {"big cat\r\n\r\n4 by 4\r\nbig cat", "     1\t4 by 4\n     2\tbig cat\n",
        "1 4 by 4\n2 big cat", "Class\n4 by 4\nbig cat", "id,class\n1,4 by 4\n2,big cat"}) {
    EXPECT_THAT(samples(list), ElementsAre(1, 3, 4)) << list;
  }
}

TEST_F(ClassList, NamesTheFault) {
  EXPECT_THAT([&] { samples("Dog\nbig cat\nunused"); },
              IsRefusedWith("classes.txt", "labelled 'Dog', 'unused';", "big cat, dog"));
  EXPECT_THAT([&] { samples("dog,big cat"); }, IsRefusedWith("line 1", "a class a line"));
  EXPECT_THAT([&] { samples("\n"); }, IsRefusedWith("no classes"));
  targets = {};
  EXPECT_THAT([&] { samples("dog"); }, IsRefusedWith("have no labels"));
}

TEST_F(ClassList, SplitsAnimalsWithAttributes) {
  REQUIRE_SHARED_DATA();
  const Path awa = shared_path("data/awa");
  const TargetSet animals = read_feature_set(awa, {}).targets;
  EXPECT_EQ(samples_of_classes(animals, awa / "trainclasses.txt").size(), 24295U);
  EXPECT_EQ(samples_of_classes(animals, awa / "testclasses.txt").size(), 6180U);
  EXPECT_EQ(samples_of_classes(animals, awa / "classes.txt").size(), 30475U);
}

}  // namespace
}  // namespace taskdict
