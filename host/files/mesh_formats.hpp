// The readers behind `read_mesh`. Errors start with `name`.
#pragma once

#include <string>

#include "core/mesh.hpp"

namespace taskdict {

Mesh decode_obj(std::string bytes, const std::string& name);
Mesh decode_off(std::string bytes, const std::string& name);
Mesh decode_ply(std::string bytes, const std::string& name);
Mesh decode_stl(std::string bytes, const std::string& name);

}  // namespace taskdict
