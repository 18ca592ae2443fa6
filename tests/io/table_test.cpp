#include "io/table.hpp"

#include "fixture.hpp"

namespace taskdict {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Cells cells_of(std::string_view text) {
  const ScratchFolder folder;
  Cells cells;
  for (auto& row :
       TableReader(folder.write("a.csv", text), TableReader::split_at_spaces).all_rows()) {
    cells.push_back(row.cells);
  }
  return cells;
}

TEST(Table, ReadsOneTableInManySpellings) {
  const std::vector<std::string> spellings = {
      "a,b c\né,1\n",
      "\uFEFFa;b c\r\né;1\r\n",
      "a\tb c\ré\t1",
      "a|b c\né|1",
      "sep=;\na;b c\né;1",
      "\n a ,\t\"b c\" ,,\n,,\n\"é\",\t1\xC2\xA0,,\n\n",
      "a  \"b c\"\n  é 1 \n",
      "a;b c\r\né;1\r\n\x1A",
      "“a”,„b c“\n‘é’ ,'1'",
      "\uFEFFa,b c\n\uFEFFé,1",
      packed({U'\uFEFF', U'a', U',', U'b', U' ', U'c', U'\n', U'é', U',', U'1'}),
      utf16(u"a\tb c\r\né\t1"),
      utf16(u"a,b c\né,1", std::endian::big),
  };
  for (const std::string& text : spellings) {
    EXPECT_EQ(cells_of(text), (Cells{{"a", "b c"}, {"é", "1"}})) << text;
  }
}

TEST(Table, TellsSeparatorsFromCommasInCells) {
  EXPECT_EQ(cells_of("1,5;2,5\n3,5;4,5"), (Cells{{"1,5", "2,5"}, {"3,5", "4,5"}}));
  EXPECT_EQ(cells_of("1,5 2\n3,5 4,5"), (Cells{{"1,5", "2"}, {"3,5", "4,5"}}));
  EXPECT_EQ(cells_of("1, 5\n3 ,4"), (Cells{{"1", "5"}, {"3", "4"}}));
  EXPECT_EQ(cells_of("'s,'t'x\nb,c'"), (Cells{{"'s", "'t'x"}, {"b", "c'"}}));
  EXPECT_EQ(cells_of("a,b\nc,d;e\nf,g;h"), (Cells{{"a", "b"}, {"c", "d;e"}, {"f", "g;h"}}));
}

TEST(Table, KeepsQuotesThatAreLettersAndEmptyCells) {
  EXPECT_EQ(cells_of("12\" record,a\nb,\"'c'\""), (Cells{{"12\" record", "a"}, {"b", "'c'"}}));
  EXPECT_EQ(cells_of("\"\" x y\na 1\t2\nb 3 4"),
            (Cells{{"", "x", "y"}, {"a", "1", "2"}, {"b", "3", "4"}}));
  EXPECT_EQ(cells_of("a\t\tb\nc\td\te"), (Cells{{"a", "", "b"}, {"c", "d", "e"}}));
  EXPECT_EQ(cells_of(utf16(u"😀,a")), (Cells{{"😀", "a"}}));
}

TEST(Table, GuessesNoEncoding) {
  for (const std::string& text : {
           std::string("a,b\rc,\xE9meu\r"),               // Latin-1
           std::string("a,b\nc,\xEA\xEE\xF8\xEA\xE0\n"),  // Windows-1251
           std::string("é,b\r\nc,\xC3"),
           utf16(u"a,b\nc,d") + "e",
           utf16(u"a,b\nc,\xD83D,d"),
       }) {
    EXPECT_REFUSED(cells_of(text), "a.csv: line 2", "save as CSV UTF-8");
  }
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    EXPECT_REFUSED(cells_of(utf16(u"a,b", order).substr(2)), "a.csv: line 1", "save as CSV UTF-8");
  }
}

RC_GTEST_PROP(Table, QuotesProtectAnyCell, (std::uint64_t seed)) {
  Random random(seed);
  const char separator = ",;\t"[random.below(3)];
  Cells cells(1 + random.below(4), std::vector<std::string>(2 + random.below(3)));
  std::string text;
  for (auto& row : cells) {
    for (std::string& cell : row) {
      const char letter = ",;\t |\"#"[random.below(7)];
      cell = {'<', letter, '>'};
      text += fmt::format("\"<{}>\"{}", std::string(letter == '"' ? 2 : 1, letter), separator);
    }
    text.back() = '\n';
  }
  RC_ASSERT((cells_of(text) == cells));
}

TEST(Table, NamesTheLineAndTheCause) {
  EXPECT_REFUSED(cells_of("a,b\nc,\"d\ne\"\nf,\"g\n"), "a.csv: line 4", "not closed");
  EXPECT_REFUSED(cells_of("a,b\nc,\"d\"e\n"), "line 2", "closing quote");
  EXPECT_REFUSED(cells_of("a,b\nc,'d,e'\n"), "line 2", "holds a separator");
  EXPECT_REFUSED(cells_of("PK\3\4..."), "workbook", "save it as CSV");
  EXPECT_REFUSED(cells_of("BZh91AY&SY"), "bzip2");
}

}  // namespace
}  // namespace taskdict
