#include "report/shape_pictures.hpp"

namespace taskdict::report {

std::vector<Section> illustrate_shapes(Backend& /*backend*/, const TestedShapes& /*tested*/) {
  return {};
}

}  // namespace taskdict::report
