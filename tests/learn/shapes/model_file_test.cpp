#include "learn/shapes/model.hpp"

#include "io/archive.hpp"
#include "learn/shapes/keys.hpp"
#include "support/support.hpp"

namespace taskdict {

class ModelFile : public testing::Test {
 protected:
  ModelFile() {
    Random random(1);
    model.dictionary = random_unit_rows(5, 31, random);
    model.sigma = 0.1F;
    model.options.dictionary = {.method = ShapeMethod::vq, .atoms = 5};
    model.options.scaling = Scaling::collection;
    model.options.describe.scale = 1 / 3.0;
    model.options.describe.descriptor.kind = DescriptorKind::hks;
    model.options.describe.spectrum.max_faces = 4500;
    write_model(path, to_stored(model));
  }

  static BagModel read_shape_model(const Path& file) {
    return to_bag_model(read_model(file), file);
  }

  void edit_header(const std::string& from, const std::string& to) const {
    Archive archive = read_archive(path);
    std::string& header = archive.at("model.json");
    header.replace(header.find(from), from.size(), to);
    write_archive(path, archive);
  }

  ScratchFolder folder;
  Path path = folder / "my.model";
  BagModel model;
};

TEST_F(ModelFile, KeepsEverySettingAndEveryBit) {
  BagModel read = read_shape_model(path);
  EXPECT_EQ(read.dictionary, model.dictionary);
  EXPECT_EQ(read.sigma, model.sigma);
  EXPECT_EQ(read.options.describe.scale, model.options.describe.scale);
  KeyTable before;
  KeyTable after;
  bind_keys(before, model.options);
  bind_keys(after, read.options);
  for (const std::string& key : before.keys()) EXPECT_EQ(after.get(key), before.get(key)) << key;
}

TEST_F(ModelFile, RefusesANewerVersion) {
  edit_header("\"version\": 2", "\"version\": 3");
  EXPECT_THAT([&] { read_shape_model(path); }, IsRefusedWith("my.model", "version 3", "newer"));
}

TEST_F(ModelFile, RefusesAHeaderThatDoesNotFit) {
  edit_header("\"dictionary.atoms\": 5", "\"dictionary.atoms\": 6");
  EXPECT_THAT([&] { read_shape_model(path); }, IsRefusedWith("my.model", "dictionary of 5 x 31"));
  edit_header("\"sigma\"", "\"sigh\"");
  EXPECT_THAT([&] { read_shape_model(path); }, IsRefusedWith("my.model", "damaged", "sigma"));
}

TEST_F(ModelFile, RefusesTruncatedAlteredAndForeignFiles) {
  std::string bytes = read_bytes(path);
  const Path cut = folder.write("cut.model", bytes.substr(0, bytes.size() / 2));
  bytes[200] ^= 1;
  for (const Path& bad :
       {cut, folder.write("altered.model", bytes), folder.write("text.model", "OFF")}) {
    EXPECT_THAT([&] { read_shape_model(bad); }, IsRefusedWith(bad.string()));
  }
}

}  // namespace taskdict
