#include "core/bytes.hpp"

#include "support/support.hpp"

namespace taskdict {

TEST(Bytes, RoundTripThroughNewFoldersAndLeaveNoDraft) {
  const ScratchFolder folder;
  const std::string bytes = std::string(200'000, '\0') + "end";
  write_bytes(folder / "a/b", "old");
  write_bytes(folder / "a/b", bytes);
  EXPECT_EQ(read_bytes(folder / "a/b"), bytes);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "a"), {}), 1);
}

TEST(Bytes, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { read_bytes(folder / "absent"); }, IsRefusedWith("absent", "No such file"));
  EXPECT_THAT([&] { read_bytes(folder.path()); }, IsRefusedWith("Is a directory"));
  const Path file = folder.write("file", "");
  EXPECT_THAT([&] { write_bytes(file / "below", ""); }, IsRefusedWith("below", "cannot write"));
}

}  // namespace taskdict
