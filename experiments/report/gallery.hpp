#pragma once

#include <functional>

#include "report/document.hpp"
#include "report/render.hpp"

namespace taskdict::report {

/// Stores a file that is named after `title`, and returns its address from the page.
using SaveMesh = std::function<std::string(const std::string& title, std::string_view ply)>;

/// The rows of pictures and their legend, without the title and the note.
std::string gallery_html(const Gallery& gallery, Upright upright, const SaveMesh& save);

/// Binary PLY in the file's own coordinates, with each vertex's colour, and its value as `quality`.
std::string coloured_ply(const MeshPicture& picture);

}  // namespace taskdict::report
