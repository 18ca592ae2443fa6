#include "io/array/npy.hpp"

#include "fixture.hpp"

namespace taskdict {
namespace {

Matrix<double> npy_array(std::string_view descr, std::string_view shape, const std::string& values,
                         std::string_view by_columns = "False") {
  return decode_npy<double>(npy_file(descr, shape, values, by_columns), "a.npy");
}

Matrix<double> npy_pair(double first, double second) {
  return {2, 1, {first, second}};
}

TEST(Npy, ReadsEveryRealType) {
  constexpr auto big = std::endian::big;
  EXPECT_EQ(npy_array("'|b1'", "(2,)", packed<char>({1, 0})), npy_pair(1, 0));
  EXPECT_EQ(npy_array("'|i1'", "(2,)", "\xFF\x7F"), npy_pair(-1, 127));
  EXPECT_EQ(npy_array("'|u1'", "(2,)", "\xFF\x7F"), npy_pair(255, 127));
  EXPECT_EQ(npy_array("'>i2'", "(2,)", packed<short>({-300, 2}, big)), npy_pair(-300, 2));
  EXPECT_EQ(npy_array("'<u4'", "(2L,)", packed({4'000'000'000U, 2U})), npy_pair(4e9, 2));
  EXPECT_EQ(npy_array("'<i8'", "(2,)", packed<Index>({-5'000'000'000, 2})), npy_pair(-5e9, 2));
  EXPECT_EQ(npy_array("'>f4'", "(2,)", packed({0.5F, -2.F}, big)), npy_pair(0.5, -2));
  EXPECT_EQ(npy_array("'>f8'", "(2,)", packed({0.1, 2.}, big)), npy_pair(0.1, 2));
}

template <class T>
void expect_every_order(char kind) {
  for (const auto order : {std::endian::little, std::endian::big}) {
    const std::string descr =
        fmt::format("'{}{}{}'", order == std::endian::big ? '>' : '<', kind, sizeof(T));
    EXPECT_EQ(npy_array(descr, "(2, 3)", packed<T>({1, 2, 3, 4, 5, 6}, order)), one_to_six());
    EXPECT_EQ(npy_array(descr, "(2, 3)", packed<T>({1, 4, 2, 5, 3, 6}, order), "True"),
              one_to_six());
  }
}

template <class... Types>
void expect_every_order_of(char kind) {
  (expect_every_order<Types>(kind), ...);
}

TEST(Npy, ReadsEveryTypeInEveryOrder) {
  expect_every_order_of<std::int8_t, std::int16_t, std::int32_t, std::int64_t>('i');
  expect_every_order_of<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>('u');
  expect_every_order_of<float, double, long double>('f');
}

TEST(Npy, ReadsStrings) {
  const std::vector<std::string> expected = {"é😀", "a"};
  EXPECT_EQ(decode_npy_text(npy_file("'<U2'", "(2,)", packed({U'é', U'😀', U'a', U'\0'})), ""),
            expected);
  EXPECT_EQ(decode_npy_text(npy_file("'|S6'", "(1, 2)", {"é😀a \0\0\0\0", 12}), ""), expected);
  EXPECT_REFUSED(decode_npy_text(npy_file("'|S1'", "(2, 2)", "abcd"), ""), "one row or one column");
  EXPECT_REFUSED(decode_npy_text(npy_file("'|S1'", "(2,)", "a\xE9"), "a"), "a: name 2", "UTF-8");
  EXPECT_REFUSED(decode_npy_text(npy_file("'<U1'", "(1,)", packed({0x110000})), "a"), "Unicode");
  EXPECT_REFUSED(npy_array("'|S1'", "(2,)", "ab"), "not a real number");
}

TEST(Npy, ReadsHalfPrecision) {
  const Matrix<double> halves = npy_array(
      "'<f2'", "(6,)", packed<std::uint16_t>({0x3C00, 0xC100, 0x7BFF, 0x0001, 0xFC00, 0x7E00}));
  EXPECT_THAT(std::vector(halves.values().begin(), halves.values().end()),
              ElementsAre(1, -2.5, 65504, 0x1p-24, -HUGE_VAL, testing::IsNan()));
}

TEST(Npy, ReadsEitherMemoryOrderAndEveryLowRank) {
  EXPECT_EQ(npy_array("'<f8'", "(2, 3)", packed<double>({1, 2, 3, 4, 5, 6})), one_to_six());
  EXPECT_EQ(npy_array("'<f8'", "(2, 3)", packed<double>({1, 4, 2, 5, 3, 6}), "True"), one_to_six());
  EXPECT_EQ(npy_array("'|u1'", "(2, 3, 1, 1)", "\1\2\3\4\5\6"), one_to_six());
  EXPECT_EQ(npy_array("'<f8'", "()", packed({7.})), Matrix<double>(1, 1, {7}));
  EXPECT_EQ(npy_array("'<f8'", "(0, 3)", ""), Matrix<double>(0, 3));
}

TEST(Npy, WritesWhatNumPyWrites) {
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";
  header.resize(117, ' ');
  EXPECT_EQ(encode_npy(one_to_six().cast<float>()), "\x93NUMPY" + packed<char>({1, 0, 118, 0}) +
                                                        header + "\n" +
                                                        packed<float>({1, 2, 3, 4, 5, 6}));
  EXPECT_THAT(encode_npy<double>(one_to_six().values()), testing::HasSubstr("'shape': (6,)"));
}

TEST(Npy, NamesTheCause) {
  EXPECT_REFUSED(decode_npy<float>("1,2,3", "a.npy"), "a.npy", "not a NumPy");
  EXPECT_REFUSED(npy_array("'<c8'", "(1,)", ""), "'<c8'", "not a real number");
  EXPECT_REFUSED(npy_array("'|O'", "(1,)", ""), "'|O'");
  EXPECT_REFUSED(npy_array("[('a', '<f4')]", "(1,)", ""), "named fields");
  EXPECT_REFUSED(npy_array("'<f4'", "(1, 2, 3)", ""), "(1, 2, 3)", "two dimensions");
  EXPECT_REFUSED(npy_array("'<f4'", "(-1, 2)", ""), "damaged");
  EXPECT_REFUSED(npy_array("'<f4'", "(2,)", "1234567"), "cut short");
  EXPECT_REFUSED(npy_array("'<f4'", "(1,)", "1234567"), "3 bytes follow");
  EXPECT_REFUSED(npy_array("'<f4'", "(1,)", "1234", "Ture"), "fortran_order is 'Ture'");
  EXPECT_REFUSED(npy_array("'<f4'", "(4294967296, 4294967296)", "1234"), "promises");
}

}  // namespace
}  // namespace taskdict
