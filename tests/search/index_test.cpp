#include <rapidcheck.h>

#include <thread>

#include "io/array/npy.hpp"
#include "io/file_lock.hpp"
#include "linalg/algebra.hpp"
#include "search/index_file.hpp"
#include "search/packing.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

using testing::ElementsAre;

Entries random_entries(const std::vector<std::string>& names, Index bits, Index columns,
                       Random& random) {
  const Index rows = std::ssize(names);
  return {names,
          {names.rbegin(), names.rend()},
          positive_entries(random_matrix(rows, bits, random)),
          random_matrix(rows, columns, random)};
}

TEST(Packing, PutsBitKInBitKMod8OfByteKOver8) {
  Bits codes(1, 70);
  for (const Index k : {0, 3, 9, 63, 69}) codes.set(0, k, true);
  const Matrix<std::uint8_t> bytes = packed_bytes(codes);
  EXPECT_THAT(bytes.values(), ElementsAre(9, 2, 0, 0, 0, 0, 0, 128, 32));
  EXPECT_EQ(from_packed_bytes(bytes, 70), codes);
  EXPECT_EQ(unpacked_bytes(codes).cast<float>(), codes.unpacked());
}

TEST(Merging, AppendsNewNamesAndReportsRepeatedOnes) {
  for (const Index columns : {0, 4}) {
    Random random(1);
    const Entries all = random_entries({"a", "b", "c"}, 70, columns, random);
    const auto some = [&](const std::vector<Index>& rows) {
      Entries part{{}, {}, all.codes.select_rows(rows), all.vectors.select_rows(rows)};
      for (const Index i : rows) {
        part.names.push_back(all.names[i]);
        part.labels.push_back(all.labels[i]);
      }
      return part;
    };
    Entries collection;
    EXPECT_EQ(merge_entries(collection, some({0, 1}), false).added, 2);
    const Merger merger = merge_entries(collection, some({1, 2, 2}), false);
    EXPECT_EQ(merger.added, 1);
    EXPECT_THAT(merger.repeated, ElementsAre("b", "c"));
    EXPECT_EQ(collection, all);
  }
}

TEST(Merging, ARepeatGivesItsLabel) {
  Random random(3);
  Entries collection = random_entries({"a", "b"}, 70, 4, random);
  Entries more = collection;
  collection.labels = {"", "cat"};
  more.labels = {"dog", "dog"};
  EXPECT_THAT(merge_entries(collection, more, false).relabelled, ElementsAre("b"));
  more.labels = {"", ""};
  merge_entries(collection, more, false);
  EXPECT_THAT(collection.labels, ElementsAre("dog", "dog"));
}

TEST(Merging, ReplacesOtherContentsOnlyWhenAsked) {
  for (const Index columns : {0, 4}) {
    Random random(2);
    const Entries before = random_entries({"a", "b"}, 70, columns, random);
    const Entries more = random_entries({"c", "a"}, 70, columns, random);
    Entries collection = before;
    EXPECT_THAT([&] { merge_entries(collection, more, false); },
                IsRefusedWith("--overwrite", ": a"));
    const Entries twins = random_entries({"d", "d"}, 70, columns, random);
    EXPECT_THAT([&] { merge_entries(collection, twins, true); }, IsRefusedWith("the name d"));
    EXPECT_EQ(collection, before);

    EXPECT_THAT(merge_entries(collection, more, true).replaced, ElementsAre("a"));
    const std::vector<Index> order = {3, 1, 2};
    EXPECT_THAT(collection.names, ElementsAre("a", "b", "c"));
    EXPECT_EQ(collection.codes.words(),
              stacked(before.codes.words(), more.codes.words()).select_rows(order));
    EXPECT_EQ(collection.vectors, stacked(before.vectors, more.vectors).select_rows(order));
  }
}

Entries read_in_place(const Path& path) {
  const MappedIndex index(path);
  index.model();
  Entries entries = {{}, {}, {index.size(), 0}, {index.size(), 0}};
  for (Index i = 0; i < index.size(); ++i) {
    entries.names.push_back(index.name(i));
    entries.labels.push_back(index.label(i));
  }
  if (index.bits() > 0) entries.codes = from_packed_bytes(index.codes(), index.bits());
  if (index.columns() > 0) entries.vectors = Matrix<float>(index.vectors());
  if (index.has_scales()) entries.scales.assign(index.scales().begin(), index.scales().end());
  return entries;
}

class IndexFile : public testing::Test {
 protected:
  IndexFile() { write_bytes(path, encode_index(stored)); }

  void expect_refused(const std::string& member, const std::string& contents,
                      const std::string& cause) const {
    Archive archive = read_archive(path);
    archive[member] = contents;
    write_archive(folder / "edited", archive);
    EXPECT_THAT([&] { read_index(folder / "edited"); }, IsRefusedWith("edited", cause));
  }

  ScratchFolder folder;
  Path path = folder / "my.index";
  Random random{3};
  IndexContents stored{{{"model.json", "{}"}}, random_entries({"a", "b", "c"}, 12, 2, random)};
};

TEST_F(IndexFile, KeepsAnyNamesAndEveryBit) {
  EXPECT_TRUE(rc::check([&](std::vector<std::string> names, std::uint8_t bits, bool has_vectors) {
    names.emplace_back("a\\n\r\n\\");
    stored.entries = random_entries(names, bits, has_vectors ? 3 : 0, random);
    if (bits % 2 == 1) stored.entries.scales.assign(names.size(), 0.5F);
    write_bytes(path, encode_index(stored));
    const IndexContents read = read_index(path);
    RC_ASSERT(read.entries == stored.entries && read.model == stored.model);
    RC_ASSERT(read_in_place(path) == stored.entries && MappedIndex(path).model() == stored.model);
  }));
}

TEST_F(IndexFile, IsRefusedByNameWhenCutOrAltered) {
  const std::string bytes = read_bytes(path);
  for (std::size_t at = 0; at < bytes.size(); at += 23) {
    std::string altered = bytes;
    altered[at] ^= 4;
    for (const std::string& bad : {bytes.substr(0, at), altered}) {
      EXPECT_THAT([&] { read_index(folder.write("bad.index", bad)); }, IsRefusedWith("bad.index"));
      EXPECT_THAT([&] { read_in_place(folder / "bad.index"); }, IsRefusedWith("bad.index"));
    }
  }
}

TEST_F(IndexFile, IsCheckedOnlyWhereItIsRead) {
  Words names;
  for (int i = 0; i < 64 * 80; ++i) names.push_back(fmt::format("entry{:06}", i));
  stored.entries = random_entries(names, 8, 4, random);
  std::string bytes = encode_index(stored);
  bytes[bytes.rfind("entry004000")] ^= 1;
  bytes[bytes.find(
      std::string_view(reinterpret_cast<const char*>(&stored.entries.vectors(3000, 0)), 16))] ^= 1;
  write_bytes(path, bytes);

  const MappedIndex index(path);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(index.codes().data) % 64, 0);
  EXPECT_EQ(index.name(63), "entry000063");
  EXPECT_EQ(index.label(5119), "entry000000");
  EXPECT_EQ(index.vectors(std::array<Index, 2>{5119, 7})(7, 3), stored.entries.vectors(7, 3));
  EXPECT_THAT([&] { index.name(4000); }, IsRefusedWith("my.index", "names.txt is damaged"));
  EXPECT_THAT([&] { index.vectors(std::array<Index, 1>{3000}); },
              IsRefusedWith("my.index", "vectors.npy is damaged"));
  EXPECT_THAT([&] { read_index(path); }, IsRefusedWith("my.index", "damaged"));
}

TEST_F(IndexFile, RefusesANewerVersionAndMembersThatDoNotFit) {
  expect_refused("index.json", R"({"format": "taskdict index", "version": 3})", "newer");
  expect_refused("index.json", R"({"format": "taskdict index", "version": 1})", "damaged");
  expect_refused("names.txt", "a\nb\n", "2 names");
  expect_refused("codes.npy", encode_npy(Matrix<std::uint8_t>(2, 3)), "3 of 12 bits");
  expect_refused("vectors.npy", encode_npy(Matrix<float>(2, 3)), "3 x 2");
}

TEST_F(IndexFile, LosesNothingToWritersThatHoldItsLock) {
  const auto add = [&](int writer) {
    Random own(writer);
    for (int i = 0; i < 10; ++i) {
      const FileLock lock(path);
      IndexContents held = read_index(path);
      merge_entries(held.entries, random_entries({fmt::format("{} {}", writer, i)}, 12, 2, own),
                    false);
      write_bytes(path, encode_index(held));
    }
  };
  std::vector<std::jthread> writers;
  for (const int writer : {0, 1, 2, 3}) writers.emplace_back(add, writer);
  writers.clear();
  EXPECT_EQ(read_index(path).entries.size(), 3 + 4 * 10);
}

}  // namespace
}  // namespace taskdict
