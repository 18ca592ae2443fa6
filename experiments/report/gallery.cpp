#include "report/gallery.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/parallel.hpp"
#include "report/render.hpp"
#include "report/text.hpp"

namespace taskdict::report {
namespace {

constexpr Index picture_pixels = 300;  // About twice what a screen shows, and 270 dpi on paper.
constexpr std::size_t pictures_across = 6;

bool is_coloured(const MeshPicture& picture) {
  return !picture.values.empty() && picture.values.size() == picture.mesh.vertices.size();
}

std::string picture_html(const MeshPicture& picture, const std::string& url,
                         const std::string& file) {
  // By Mark. A symbol, a word and the frame's dashes say what the colour says.
  constexpr std::array<std::string_view, 4> classes = {"plain", "query", "right", "wrong"};
  constexpr std::array<std::string_view, 4> badges = {"", "query", "✓ right", "✗ wrong"};
  const auto mark = static_cast<std::size_t>(picture.mark);
  std::string html = fmt::format(
      R"(<figure class="{0}"><div class="tile"><img src="{1}" width="{2}" height="{2}" alt="{3}">)",
      classes[mark], url, picture_pixels, escaped(picture.caption));
  if (mark != 0) html += fmt::format(R"(<span class="badge">{}</span>)", badges[mark]);
  if (!file.empty()) html += fmt::format(R"(<a class="file" href="{}">PLY</a>)", file);
  return fmt::format("{}</div><figcaption><bdi>{}</bdi><small>{}</small></figcaption></figure>\n",
                     html, breakable(picture.caption), escaped(picture.detail));
}

std::string colour_bar_html(const Gallery& gallery) {
  Image bar(1, 128);
  for (Index j = 0; j < bar.cols(); ++j) bar(0, j) = mapped_colour(j / (bar.cols() - 1.0F));
  return fmt::format(R"(<p class="colours"><span>{}</span>)"
                     R"(<img src="{}" alt="from off-white to purple"><span>{}</span></p>)",
                     escaped(gallery.low_label), png_url(bar), escaped(gallery.high_label));
}

template <class Value>
void append_bytes(std::string& bytes, const Value& value) {
  static_assert(std::endian::native == std::endian::little);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::string gallery_html(const Gallery& gallery, Upright upright, const SaveMesh& save) {
  std::vector<const MeshPicture*> pictures;
  std::size_t across = 3;
  for (const Gallery::Row& row : gallery.rows) {
    for (const MeshPicture& picture : row.pictures) pictures.push_back(&picture);
    across = std::clamp(row.pictures.size(), across, pictures_across);
  }
  std::vector<std::string> urls(pictures.size());
  parallel_for(std::ssize(pictures), [&](Index i) {
    const TriangleMesh& mesh = pictures[i]->mesh;
    urls[i] =
        png_url(render(viewed(mesh, upright), mesh.triangles, pictures[i]->values, picture_pixels));
  });

  std::string html;
  auto url = urls.begin();
  for (const Gallery::Row& row : gallery.rows) {
    html += fmt::format(
        R"(<div class="strip"><div class="name">{}</div><div class="tiles" style="--across:{}">)",
        breakable(row.name), across);
    for (const MeshPicture& picture : row.pictures) {
      const std::string title = fmt::format("{} {} {}", gallery.title, row.name, picture.caption);
      html += picture_html(picture, *url++,
                           is_coloured(picture) ? save(title, coloured_ply(picture)) : "");
    }
    html += "</div></div>\n";
  }
  const bool has_colours = std::ranges::any_of(pictures, [](auto* p) { return is_coloured(*p); });
  return has_colours ? html + colour_bar_html(gallery) : html;
}

std::string coloured_ply(const MeshPicture& picture) {
  const TriangleMesh& mesh = picture.mesh;
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
      "property double x\nproperty double y\nproperty double z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float quality\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.vertices.size(), mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    append_bytes(bytes, mesh.vertices[i]);
    append_bytes(bytes, mapped_colour(picture.values[i]));
    append_bytes(bytes, picture.values[i]);
  }
  for (const Triangle& corners : mesh.triangles) {
    bytes += '\3';
    append_bytes(bytes, corners);
  }
  return bytes;
}

}  // namespace taskdict::report
