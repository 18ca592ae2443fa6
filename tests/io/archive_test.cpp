#include "io/archive.hpp"

#include "fixture.hpp"

namespace taskdict {
namespace {

using Zip = FileTest;

/// One deflated member, "a", from Python's zipfile with the options of numpy.savez_compressed.
std::string python_zip() {
  const std::string hex =
      "504b03042d0000000800000021002c2ff45dffffffffffffffff0100140061010010006400000000"
      "00000007000000000000004b4c4aa4390400504b01022d032d0000000800000021002c2ff45d0700"
      "00006400000001000000000000000000000080010000000061504b050600000000010001002f0000"
      "003a0000000000";
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

TEST_F(Zip, ReadsWhatPythonDeflates) {
  std::string expected;
  for (int i = 0; i < 50; ++i) expected += "ab";
  EXPECT_EQ(read_archive(folder.write("a.zip", python_zip())), (Archive{{"a", expected}}));
}

RC_GTEST_PROP(Archive, ReadsWhatItWrites, (const std::vector<std::string>& members)) {
  Archive archive;
  for (const std::string& bytes : members) archive[fmt::format("é/{}", archive.size())] = bytes;
  const ScratchFolder folder;
  write_archive(folder / "a.zip", archive);
  RC_ASSERT((read_archive(folder / "a.zip") == archive));
}

TEST_F(Zip, NeverReadsAChangedByteAsOtherContents) {
  write_archive(folder / "ours.zip", {{"a", "first"}, {"b", "second"}});
  for (const std::string& whole : {read_bytes(folder / "ours.zip"), python_zip()}) {
    const Archive original = read_archive(folder.write("a.zip", whole));
    for (std::size_t i = 0; i < whole.size(); ++i) {
      std::string changed = whole;
      changed[i] ^= i % 2 == 0 ? 0x01 : 0x42;
      try {
        EXPECT_EQ(read_archive(folder.write("a.zip", changed)), original) << "byte " << i;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("a.zip"));
      }
    }
  }
}

TEST_F(Zip, NamesTheCause) {
  const auto read = [&](const std::string& bytes) { read_archive(folder.write("a.zip", bytes)); };
  std::string changed = python_zip();
  changed[52] ^= 1;
  EXPECT_REFUSED(read(changed), "a.zip", "member 'a'", "checksum");
  EXPECT_REFUSED(read(python_zip().substr(0, 120)), "cut short");
  EXPECT_REFUSED(read("text"), "not a zip archive");
}

}  // namespace
}  // namespace taskdict
