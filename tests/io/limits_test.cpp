#include "io/compression.hpp"

#include "fixture.hpp"
#include "io/archive.hpp"
#include "io/array/npy.hpp"

namespace taskdict {
namespace {

using Limits = FileTest;

std::string repeated(const std::string& bytes, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += bytes;
  return all;
}

TEST_F(Limits, LetOrdinaryCompressionAndSparsityPass) {
  EXPECT_EQ(UnpackingLimit(folder.write("small", "a"), 1).bytes(), 0x1p28);
  EXPECT_EQ(UnpackingLimit(folder / "a pipe", 1'000'000'000).bytes(), 250e9);
  EXPECT_NO_THROW(require_fillable(20'242, 47'236, 1.5e6, "rcv1"));
  EXPECT_REFUSED(require_fillable(1e5, 1e5, 1e8, "a"), "100000 x 100000", "2147483648");

  write_archive(folder / "a.npz", {{"x.npy", encode_npy(one_to_six())}});
  EXPECT_EQ(matrix("a.npz.gz", gzipped(read_bytes(folder / "a.npz"))), one_to_six());
}

TEST_F(Limits, StopBombs) {
  const std::string zeros(1 << 20, '\0');
  EXPECT_REFUSED(matrix("a.npy.gz", repeated(gzipped(zeros), 300)), "a.npy.gz: unpacks", "limit");

  const std::string variable = deflated(zeros, MAX_WBITS);
  const std::string header = std::string(124, ' ') + packed<char>({0, 1, 'I', 'M'});
  EXPECT_REFUSED(
      matrix("a.mat", header + repeated(packed({15, int(variable.size())}) + variable, 300)),
      "a.mat: unpacks", "limit");

  write_archive(folder / "a.npz", {{"x.npy", "1234567"}});
  std::string zip = read_bytes(folder / "a.npz");
  const std::string sizes = packed<Index>({7, 7});
  for (const std::size_t at : {zip.find(sizes), zip.rfind(sizes)}) {
    zip.replace(at, 8, packed<Index>({Index{1} << 40}));
  }
  EXPECT_REFUSED(matrix("a.npz", zip), "a.npz: unpacks", "limit");
}

}  // namespace
}  // namespace taskdict
