#include "browser.hpp"

#include "report/document.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict::report {
namespace {

using Strings = std::vector<std::string>;

// Each name, and what the page should show if that differs.
std::vector<std::pair<std::string, std::string>> awkward_names() {
  return {{"<script>document.title = 'injected'</script>", ""},
          {"\"><img src=missing.png onerror=document.body.remove()>", ""},
          {"' onmouseover='x' &amp; &lt;b&gt; {0} {}", ""},
          {"</text></svg></title></style></pre><iframe src=missing.html><!-- ]]>", ""},
          {"../../=cmd|' /C calc'!A0", ""},
          {"名前 β ✓ שלום", ""},
          {std::string(160, 'W'), ""},
          {std::string("a\xFF\xC3<b>\0\x1B", 8), "a\\xFF\\xC3<b>\\x00\\x1B"}};
}

Section named_throughout(const std::string& name, const TriangleMesh& mesh) {
  const Table table = {name, name, {name, "x"}, {{{name, Figure{1, 2}}, true}}};
  const Plot plot = {name, name, name, Plot::Style::curves, {{name, {1, 2}, {3, 4}, {}}}, name};
  const MeshPicture picture = {mesh, name, MeshPicture::Mark::wrong,
                               std::vector(mesh.vertices.size(), 1.0F), name};
  return {name,
          {Paragraph{name}, table, plot, Gallery{name, name, {{name, {picture}}}, name, name}}};
}

Section awkward_numbers() {
  const double nan = std::nan("");
  Section section = {"Numbers", {Table{}, Gallery{}, Plot{}}};
  for (const auto style : {Plot::Style::curves, Plot::Style::points, Plot::Style::bars}) {
    for (const Plot::Line& line : std::vector<Plot::Line>{
             {"one", {3}, {-7}, {}},
             {"equal", {1, 1, 1}, {0, 0, 0}, {0, 0, 0}},
             {"gaps", {1, 2, nan, 4, 5}, {nan, 1, 2, HUGE_VAL, 3}, {1, nan}},
             {"decades", {0, 1e-9, 1e-3, 1e4, 1e9}, {1e-9, -2e12, 3e100, 1e308, 5}, {}},
             {"close", {1e6, 1e6 + 2}, {123456.7, 123456.9}, {}, true}}) {
      section.blocks.emplace_back(Plot{line.name, "x", "y", style, {line}});
    }
  }
  Plot dozen = {"dozen", "bits", "accuracy", Plot::Style::curves, {}};
  Table wide = {"wide", "", {"method"}, {{{"a method with a long name"}}}};
  for (int i = 0; i < 14; ++i) {
    const double y = i;
    dozen.lines.push_back({fmt::format("method {}", 1 << i), {16, 64, 256}, {y, 5, y}, {1, 1, 1}});
    wide.columns.push_back(fmt::format("split.train={}", i));
    wide.rows[0].cells.emplace_back(Figure{100, 10});
  }
  section.blocks.insert(section.blocks.end(), {dozen, wide});
  return section;
}

Document awkward_document() {
  Document document;
  for (const auto& [name, shown] : awkward_names()) {
    document.title += name;
    document.facts.emplace_back(name, name);
    document.sections.push_back(named_throughout(name, icosphere(1)));
  }
  document.summary = document.config = document.title;
  document.sections.push_back(awkward_numbers());
  return document;
}

void expect_names_to_be_text(Browser& browser) {
  Strings names;
  std::string joined;
  for (const auto& [name, shown] : awkward_names()) {
    joined += names.emplace_back(shown.empty() ? name : shown);
  }
  for (const std::string selector :
       {"dt", "dd", "nav a", "h2", "section > p", ".quoted bdi", ".name", ".tiles bdi",
        ".tiles small", ".colours :first-child", ".plots b", ".plots .note", "th:first-child"}) {
    Strings found = browser.evaluate("texts('" + selector + "')");
    found.resize(names.size());
    EXPECT_EQ(found, names) << selector;
  }
  EXPECT_EQ(browser.evaluate("texts('head title, h1, header p, pre')"), Strings(4, joined));
  EXPECT_EQ(browser.evaluate("all('.tile img').map((image) => image.alt)"), names);
  EXPECT_THAT(browser.evaluate("tagNames()").get<Strings>(),
              testing::Each(testing::Not(testing::AnyOf("script", "iframe"))));
  EXPECT_THAT(browser.evaluate("attributeNames()").get<Strings>(),
              testing::Each(testing::Not(testing::StartsWith("on"))));
  EXPECT_EQ(browser.evaluate("document.images.length"), 2 * names.size());
}

// Each mesh is purple all over, on white; each colour bar starts off-white.
void expect_images_to_decode(Browser& browser) {
  const auto colours =
      browser.evaluate("imageColours()").get<std::vector<std::array<std::array<int, 3>, 2>>>();
  ASSERT_EQ(colours.size(), 2 * awkward_names().size());
  for (std::size_t i = 0; i < colours.size(); i += 2) {
    const auto [red, green, blue] = colours[i][0];
    EXPECT_GT(std::min(red, blue), 2 * green);
    EXPECT_THAT(colours[i][1], testing::Each(255));
    EXPECT_THAT(colours[i + 1][1], testing::Each(testing::Gt(225)));
  }
}

void expect_nothing_to_overflow(Browser& browser) {
  // A phone, a tablet, a wide screen, and the printable width of A4.
  for (const auto& [media, width] :
       {std::pair{"screen", 320}, {"screen", 800}, {"screen", 1500}, {"print", 672}}) {
    browser.call("Emulation.setEmulatedMedia", {{"media", media}});
    browser.call("Emulation.setDeviceMetricsOverride",
                 {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
    ASSERT_EQ(browser.evaluate("innerWidth"), width);
    EXPECT_EQ(browser.evaluate("overflowing()").dump(1), "[]") << media << ' ' << width;
    EXPECT_EQ(browser.evaluate("collisions()").dump(1), "[]") << media << ' ' << width;
  }
}

TEST(ReportInBrowser, ShowsAwkwardNamesAndNumbersAndFetchesNothing) {
  const Path program = Browser::find_program();
  if (program.empty()) GTEST_SKIP() << "install chromium to test the report in a browser";
  const ScratchFolder folder;
  const std::vector<Path> files = write_report(awkward_document(), folder.path());
  Browser browser(program, folder.path());
  browser.open(folder / "report.html");
  browser.evaluate(read_bytes(TASKDICT_SOURCE_DIR "/tests/report/page_checks.js"));
  browser.evaluate("document.querySelector('details').open = true");

  expect_names_to_be_text(browser);
  expect_images_to_decode(browser);
  expect_nothing_to_overflow(browser);
  for (const std::string& link : browser.evaluate("links()").get<Strings>()) {
    EXPECT_TRUE(link.starts_with('#') ? browser.evaluate("!!document.getElementById('" +
                                                         link.substr(1) + "')") == true
                                      : std::ranges::count(files, Path(link)) == 1)
        << link;
  }
  for (const Path& file : files) {
    if (file.extension() != ".svg") continue;
    const std::string svg = nlohmann::json(read_bytes(folder / file)).dump();
    EXPECT_EQ(browser.evaluate("isWellFormed(" + svg + ")"), true) << file;
  }

  Strings requests;
  for (const auto& event : browser.events("Network.requestWillBeSent")) {
    const std::string url = event["request"]["url"];
    if (!url.starts_with("data:")) requests.push_back(url);
  }
  EXPECT_THAT(requests, testing::ElementsAre(testing::EndsWith("/report.html")));
  // The log would have whatever the page's policy blocked, and every malformed SVG attribute.
  EXPECT_EQ(nlohmann::json(browser.events("Log.entryAdded")).dump(1), "[]");
}

}  // namespace
}  // namespace taskdict::report
