#include "report/matches_page.hpp"

#include "core/error.hpp"
#include "io/mesh/mesh_file.hpp"
#include "report/shape_pictures.hpp"

namespace taskdict::report {
namespace {

MeshPicture picture_of(const std::string& name, const std::string& label, const Path& folder) {
  MeshPicture picture = {{}, name, MeshPicture::Mark::none, {}, label};
  try {
    picture.mesh = drawable(read_mesh(exists(Path(name)) ? Path(name) : folder / name));
  } catch (const InputError&) {
    picture.caption += " (no mesh is there)";
  }
  return picture;
}

}  // namespace

std::string matches_page(const Entries& queries, const MappedIndex& index, const Path& index_file,
                         const Neighbours<double>& nearest) {
  constexpr Index most_pictures = 600;
  const Index shown =
      std::min(queries.size(), std::max<Index>(most_pictures / (nearest.rows.cols() + 1), 1));
  Section section = {"Matches", {}};
  for (Index q = 0; q < shown; ++q) {
    std::vector<MeshPicture> pictures = {picture_of(queries.names[q], queries.labels[q], {})};
    pictures.front().mark = MeshPicture::Mark::query;
    for (Index k = 0; k < std::min(nearest.rows.cols(), most_pictures); ++k) {
      const Index entry = nearest.rows(q, k);
      MeshPicture& match = pictures.emplace_back(
          picture_of(index.name(entry), index.label(entry), index_file.parent_path()));
      match.detail = fmt::format("{}{}distance {:.3g}", match.detail,
                                 match.detail.empty() ? "" : ", ", nearest.distances(q, k));
    }
    section.blocks.emplace_back(Gallery{queries.names[q], "", {{"", std::move(pictures)}}});
  }
  Document document;
  document.title = "Nearest shapes in " + index_file.filename().string();
  document.summary = fmt::format("{} of {} queries, each with its nearest among {} shapes.", shown,
                                 queries.size(), index.size());
  document.sections = {std::move(section)};
  return standalone_page(document);
}

}  // namespace taskdict::report
