#include "report/document.hpp"

namespace taskdict::report {

std::vector<Path> write_report(const Document& /*document*/, const Path& /*folder*/) {
  return {};
}

}  // namespace taskdict::report
