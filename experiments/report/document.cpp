#include "report/document.hpp"

#include <fmt/format.h>

#include "report/gallery.hpp"
#include "report/plot.hpp"
#include "report/style.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

namespace taskdict::report {
namespace {

// The policy is a second line of defence: no script runs, and nothing is fetched.
constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
)";

template <class Kind>
std::vector<const Kind*> blocks_of(const Document& document) {
  std::vector<const Kind*> found;
  for (const Section& section : document.sections) {
    for (const auto& block : section.blocks) {
      if (const auto* wanted = std::get_if<Kind>(&block)) found.push_back(wanted);
    }
  }
  return found;
}

Upright upright_in(const Document& document) {
  std::vector<const TriangleMesh*> meshes;
  for (const Gallery* gallery : blocks_of<Gallery>(document)) {
    for (const Gallery::Row& row : gallery->rows) {
      for (const MeshPicture& picture : row.pictures) meshes.push_back(&picture.mesh);
    }
  }
  return find_upright(meshes);
}

std::string paragraph_html(const std::string& text, std::string_view attributes = "") {
  return text.empty() ? "" : fmt::format("<p{}>{}</p>\n", attributes, escaped(text));
}

std::string note_html(const std::string& text) {
  return paragraph_html(text, R"( class="note")");
}

std::string captioned(const std::string& title, const std::string& link, const std::string& body) {
  return fmt::format("<figure><figcaption><b>{}</b>{}</figcaption>\n<div>{}</div></figure>\n",
                     escaped(title), link, body);
}

// Turns blocks into HTML, and writes the files that go with them.
class BlockWriter {
 public:
  BlockWriter(const Document& document, Path folder)
      : folder_(std::move(folder)),
        pens_(blocks_of<Plot>(document)),
        upright_(upright_in(document)) {}

  std::string operator()(const Paragraph& paragraph) { return paragraph_html(paragraph.text); }

  std::string operator()(const Table& table) {
    const std::string file = save("tables", table.title, "csv", table_csv(table));
    return captioned(table.title, link(file, "CSV"), table_html(table) + note_html(table.note));
  }

  std::string operator()(const Plot& plot) {
    const std::string file =
        save("plots", plot.title, "svg", plot_svg(plot, pens_, Heading::drawn));
    return captioned(plot.title, link(file, "SVG"),
                     plot_svg(plot, pens_, Heading::omitted) + note_html(plot.note));
  }

  std::string operator()(const Gallery& gallery) {
    const auto save_mesh = [&](const std::string& title, std::string_view ply) {
      return save("meshes", title, "ply", ply);
    };
    return captioned(gallery.title, "",
                     note_html(gallery.note) + gallery_html(gallery, upright_, save_mesh));
  }

  std::string operator()(const ImageSheet& sheet) {
    std::string html = note_html(sheet.note);
    for (const auto& [name, images] : sheet.rows) {
      html +=
          fmt::format(R"(<div class="strip"><div class="name">{}</div><div class="tiles sheet">)",
                      escaped(name));
      for (const auto& [image, caption] : images) {
        html +=
            fmt::format(R"(<figure><img src="{0}" alt="{1}"><figcaption>{1}</figcaption></figure>)",
                        png_url(image), escaped(caption));
      }
      html += "</div></div>\n";
    }
    return captioned(sheet.title, "", html);
  }

  const std::vector<Path>& files() const { return files_; }

 private:
  static std::string link(const std::string& file, std::string_view format) {
    return fmt::format(R"( <a class="file" href="{}">{}</a>)", file, format);
  }

  std::string save(const std::string& kind, const std::string& title, std::string_view extension,
                   std::string_view bytes) {
    std::string file =
        fmt::format("{}/{}.{}", kind, slugs_[kind].next(title, "untitled"), extension);
    write_bytes(folder_ / file, bytes);
    files_.emplace_back(file);
    return file;
  }

  Path folder_;
  LineStyles pens_;
  Upright upright_;
  std::map<std::string, Slugs> slugs_;
  std::vector<Path> files_;
};

// Plots in a row share a grid, of two columns if three would leave one alone or a gap.
std::string blocks_html(const Section& section, BlockWriter& writer) {
  const auto is_plot = [](const auto& block) { return std::holds_alternative<Plot>(block); };
  std::string html;
  for (auto block = section.blocks.begin(); block != section.blocks.end();) {
    const auto plots = std::find_if_not(block, section.blocks.end(), is_plot) - block;
    if (plots == 0) {
      html += std::visit(writer, *block++);
      continue;
    }
    html += plots <= 2 || plots == 4 ? R"(<div class="plots pairs">)" : R"(<div class="plots">)";
    for (const auto end = block + plots; block != end; ++block) html += std::visit(writer, *block);
    html += "</div>\n";
  }
  return html;
}

std::string header_html(const Document& document) {
  std::string facts;
  for (const auto& [name, value] : document.facts) {
    facts += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escaped(name), escaped(value));
  }
  return fmt::format("<header><h1>{}</h1>\n{}{}</header>\n", escaped(document.title),
                     paragraph_html(document.summary),
                     facts.empty() ? "" : "<dl>" + facts + "</dl>");
}

std::string page_html(const Document& document, BlockWriter& writer) {
  Slugs anchors;
  std::string contents;
  std::string body;
  for (const Section& section : document.sections) {
    const std::string anchor = anchors.next(section.title, "section");
    const std::string title = escaped(section.title);
    contents += fmt::format(R"(<li><a href="#{}">{}</a></li>)", anchor, title);
    body += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", anchor, title,
                        blocks_html(section, writer));
  }
  if (!contents.empty()) contents = "<nav><b>Contents</b><ol>" + contents + "</ol></nav>\n";
  if (!document.config.empty()) {
    body += fmt::format("<details><summary>The config in full</summary><pre>\n{}</pre></details>\n",
                        escaped(document.config));
  }

  return fmt::format(
      "{}<title>{}</title>\n<style>{}</style>\n</head>\n<body>\n{}{}<main>\n{}"
      "</main>\n</body>\n</html>\n",
      page_head, escaped(document.title), style_sheet, header_html(document), contents, body);
}

}  // namespace

std::string standalone_page(const Document& document) {
  const Path nowhere;
  BlockWriter writer(document, nowhere);
  return page_html(document, writer);
}

std::vector<Path> write_report(const Document& document, const Path& folder) {
  BlockWriter writer(document, folder);
  // The page comes last, so that it never links to a file that is not there.
  write_bytes(folder / "report.html", page_html(document, writer));
  std::vector<Path> files = {"report.html"};
  files.insert(files.end(), writer.files().begin(), writer.files().end());
  return files;
}

}  // namespace taskdict::report
