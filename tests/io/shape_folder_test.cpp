#include "io/dataset/shape_folder.hpp"

#include "fixture.hpp"

namespace taskdict {
namespace {

class DescriptorSets : public FileTest {
 protected:
  void add(std::initializer_list<const char*> names) const {
    for (const char* name : names) folder.write(name, "");
  }

  /// "name=label" for each shape, with spaces between.
  std::string listed(const Path& label_file = {}) const {
    std::string text;
    for (const auto& [path, name, label, provenance, part] :
         list_shapes(folder.path(), label_file).shapes) {
      EXPECT_EQ(path, folder / name);
      text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, label);
    }
    return text;
  }
};

TEST_F(DescriptorSets, FollowTheirTableInAnySpelling) {
  add({"a.off", "sub/b.PLY", "spare.obj", ".hidden.off", "notes.txt"});
  for (const char* table : {"file,label\nsub/b.PLY,dog\na.off,cat", "sub\\b.PLY dog\n./a.off cat",
                            "Label;Note;Mesh\ndog;;sub/b\ncat;ok;a", "b,dog\na,cat"}) {
    folder.write("Labels.CSV", table);
    EXPECT_EQ(listed(), "sub/b.PLY=dog a.off=cat") << table;
    EXPECT_THAT(list_shapes(folder.path()).unlabelled, ElementsAre(folder / "spare.obj"));
  }
}

TEST_F(DescriptorSets, FallBackOnDescriptorFiles) {
  add({"a.npz", "b.npz", "c.npz", "c.off"});
  folder.write("labels.csv", "file,label\na.off,x\nsub/b.obj,y\nc.off,z");
  EXPECT_EQ(listed(), "a.npz=x b.npz=y c.off=z");
}

TEST_F(DescriptorSets, AreFoundByTheIdsOfAClaFile) {
  add({"db/1/m123/m123.off", "T7.obj", "0042.off", "cat4n.off"});
  folder.write("a.cla", "PSB 1\n2 4\nx 0 2\n123\n7\ny 0 2\n42\ncat4n\n");
  const std::string expected = "db/1/m123/m123.off=x T7.obj=x 0042.off=y cat4n.off=y";
  EXPECT_EQ(listed(), expected);
  add({"b.cla"});
  EXPECT_REFUSED(listed(), "several .cla files: a.cla, b.cla");
  EXPECT_EQ(listed(folder / "a.cla"), expected);
}

TEST_F(DescriptorSets, NameTheFirstMeshThatTheyWereCopiedFrom) {
  add({"old/a.off", "b.off", "c.off", "d.off", "e.off"});
  folder.write("labels.csv",
               "Source,file,label,transformation,strength\n,old/a.off,x\nb,c.off,x,noise,5\n"
               "a.off,b.off,x,holes,2\nd.off,d.off,y\ngone.off,e.off,y,scale");
  std::vector<Provenance> found;
  for (const ShapeEntry& shape : list_shapes(folder.path()).shapes)
    found.push_back(shape.provenance);
  using testing::FieldsAre;
  EXPECT_THAT(found, ElementsAre(FieldsAre("", "", 0), FieldsAre("old/a.off", "noise", 5),
                                 FieldsAre("old/a.off", "holes", 2), FieldsAre("", "", 0),
                                 FieldsAre("gone.off", "scale", 0)));
  folder.write("labels.csv", "file,label,source\nb.off,x,c.off\nc.off,x,b.off");
  EXPECT_REFUSED(listed(), "labels.csv", "b.off", "circle");
  folder.write("labels.csv", "file,label,transformation,strength\nb.off,x,noise,mild");
  EXPECT_REFUSED(listed(), "labels.csv: line 2", "strength", "mild");
}

TEST_F(DescriptorSets, MayCarryTheirClassAndTransformationInTheirNames) {
  add({"all/0001.holes.3.off", "all/0001.null.0.off", "all/1004.null.0.off"});
  EXPECT_EQ(listed(),
            "all/0001.holes.3.off=0001 all/0001.null.0.off=0001 all/1004.null.0.off=1004");
  const std::vector<ShapeEntry> shapes = list_shapes(folder.path()).shapes;
  EXPECT_THAT(shapes[0].provenance, testing::FieldsAre("", "holes", 3));
  EXPECT_THAT(shapes[1].provenance, testing::FieldsAre("", "", 0));
  add({"more/0002.null.0.off"});
  EXPECT_THAT(listed(), testing::EndsWith("=all more/0002.null.0.off=more"));
}

TEST_F(DescriptorSets, HaveAllTheirFaultsListedAtOnce) {
  add({"a.off", "d.off", "d.obj"});
  folder.write("labels.csv", "file,label\na.off,x\nb.off,x\n./a.off,y\nc.off,y\nd,y");
  EXPECT_REFUSED(listed(), "labels.csv", "2 missing: b.off, c.off", "more than once: a.off",
                 "ambiguous: d (d.obj, d.off)");
}

TEST_F(DescriptorSets, TakeTheirClassFromTheTopFolder) {
  add({"dog/train/b.obj", "dog/test/a.obj", "cat/a.npz", "cat/._a.npz", ".git/a.off", "stray.off",
       "emu/a.wrl"});
  EXPECT_EQ(listed(), "cat/a.npz=cat dog/test/a.obj=dog dog/train/b.obj=dog");
  const ShapeFolder listing = list_shapes(folder.path());
  EXPECT_THAT(listing.unlabelled, ElementsAre(folder / "stray.off"));
  EXPECT_THAT(listing.empty_classes, ElementsAre(folder / "emu"));
  add({"cat/a.off"});
  EXPECT_REFUSED(listed(), "cat/a.off", "also there as .npz");
}

TEST_F(DescriptorSets, AreFoundThroughLinks) {
  add({".store/a.off"});
  std::filesystem::create_directory_symlink(folder / ".store", folder / "cat");
  EXPECT_EQ(listed(), "cat/a.off=cat");
  std::filesystem::create_directory_symlink(folder.path(), folder / "cat/up");
  EXPECT_REFUSED(listed(), "cat/up", "leads back");
}

TEST_F(DescriptorSets, NeedAFolderWithClasses) {
  EXPECT_REFUSED(list_shapes(folder / "none"), "none", "No such file");
  EXPECT_REFUSED(listed(), "holds no shapes");
  add({"a.off"});
  EXPECT_REFUSED(listed(), "no labels", "labels.csv");
  add({"train/a.off", "test/b.off"});
  EXPECT_REFUSED(listed(), "splits, not classes");
}

TEST_F(DescriptorSets, OfRealCollectionsAreAllListed) {
  REQUIRE_SHARED_DATA();
  EXPECT_EQ(list_shapes(shared_path("data/faust-remeshed")).shapes.size(), 100U);
  const auto shrec = list_shapes(shared_path("data/shrec11-500")).shapes;
  EXPECT_EQ(shrec.size(), 600U);
  EXPECT_EQ(std::ranges::count(shrec, "camel", &ShapeEntry::label), 20);
}

}  // namespace
}  // namespace taskdict
