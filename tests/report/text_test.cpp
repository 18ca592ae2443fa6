#include "report/text.hpp"

#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "report/render.hpp"
#include "support/support.hpp"

namespace taskdict::report {
namespace {

TEST(ReportText, SpellsOutWhatIsNotACharacter) {
  EXPECT_EQ(printable("aβ名😀\t\n"), "aβ名😀\t\n");
  EXPECT_EQ(printable("\xE2\x82"), "\\xE2\\x82");                    // Cut short.
  EXPECT_EQ(printable("\xC0\xBC"), "\\xC0\\xBC");                    // An overlong "<".
  EXPECT_EQ(printable("\xED\xA0\x80"), "\\xED\\xA0\\x80");           // A surrogate.
  EXPECT_EQ(printable("\xF4\x90\x80\x80"), "\\xF4\\x90\\x80\\x80");  // Past U+10FFFF.
  EXPECT_EQ(printable("\xEF\xBF\xBF\r"), "\\xEF\\xBF\\xBF\\x0D");    // Lost in XML.
}

// The JSON writer throws on invalid UTF-8.
RC_GTEST_PROP(ReportText, AnyBytesBecomeValidTextWithoutMarkup, (const std::string& bytes)) {
  RC_ASSERT(nlohmann::json(escaped(bytes)).dump().size() >= bytes.size());
  RC_ASSERT(escaped(bytes).find_first_of("<>\"'") == std::string::npos);
  const std::vector<std::string> lines = wrapped("名β" + bytes + "名β名β", 5, 3);
  RC_ASSERT(nlohmann::json(lines).dump().size() > lines.size());
  for (const std::string& line : lines) RC_ASSERT(text_width(line) <= 5 + 1e-9);
}

TEST(ReportText, WrapsAtSpacesAndMarksTheCut) {
  EXPECT_THAT(wrapped("aaaa bbbb cccc", 6.5, 3), testing::ElementsAre("aaaa bbbb", "cccc"));
  EXPECT_THAT(wrapped("aaaaaaaaaa", 3, 2), testing::ElementsAre("aaaa", "aaa…"));
}

TEST(ReportText, GuardsCellsThatASpreadsheetWouldRunOrRewrite) {
  for (const std::string text : {"=1+1", "+a",   "-a",     "@SUM(A1)", "\tx",
                                 " =1",  "\n=1", "'a",     "#N/A",     "007",
                                 "1e5",  "1.50", "3-4",    "1/2",      "12:30",
                                 "50%",  "MAR1", "Sept 2", "true",     "12345678901234567890"}) {
    EXPECT_EQ(csv_text(text), "\"'" + text + '"');
  }
  for (const std::string text :
       {"", "cat0", "a=b", "15", "0.05", "march", "tr_reg_000.off", "β, γ"}) {
    EXPECT_EQ(csv_text(text), '"' + text + '"');
  }
  EXPECT_EQ(csv_text("a\",=1"), "\"a\"\",=1\"");
}

TEST(ReportText, SlugsAreSafeAndDistinct) {
  Slugs slugs;
  EXPECT_EQ(slugs.next("../Precision & recall!", "plot"), "precision-recall");
  EXPECT_EQ(slugs.next("precision recall 2", "plot"), "precision-recall-2");
  EXPECT_EQ(slugs.next("PRECISION/RECALL", "plot"), "precision-recall-3");
  EXPECT_EQ(slugs.next("β\xFF", "plot"), "plot");
  EXPECT_LT(slugs.next(std::string(999, 'a'), "plot").size(), 200U);
}

TEST(ReportText, Base64GivesTheVectorsOfRfc4648) {
  EXPECT_EQ(base64("foob"), "Zm9vYg==");
  EXPECT_EQ(base64("fooba"), "Zm9vYmE=");
  EXPECT_EQ(base64("foobar"), "Zm9vYmFy");
  EXPECT_EQ(base64("\xFF\xFF\xFE"), "///+");
}

}  // namespace
}  // namespace taskdict::report
