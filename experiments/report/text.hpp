// Other people's names, as text in a page, in a spreadsheet and in a folder.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace taskdict::report {

/// Valid UTF-8 that XML allows. Stray bytes and controls, but for tab and LF, are spelt as \xNN.
std::string printable(std::string_view text);

/// For an element or a quoted attribute of HTML or SVG.
std::string escaped(std::string_view text);

/// For an HTML element, in which a path or a setting may break after each / and =.
std::string breakable(std::string_view text);

/// A quoted CSV cell. An apostrophe goes before text that a spreadsheet would take for a formula or
/// would rewrite, such as 007 or MAR1, and before text that starts with one.
std::string csv_text(std::string_view text);

/// In ems, on the generous side, since the reader's font is unknown.
double text_width(std::string_view text);

/// At most `most` lines of `width` ems, broken at spaces where there are any. What is cut off ends
/// in an ellipsis.
std::vector<std::string> wrapped(std::string_view text, double width, std::size_t most);

/// Turns titles into names of lower-case letters, digits and hyphens, and gives no name twice.
class Slugs {
 public:
  std::string next(std::string_view title, std::string_view fallback);

 private:
  std::set<std::string> given_;
};

}  // namespace taskdict::report
