// Which shapes of a folder are transformed copies, and of what.
#pragma once

#include <string>

namespace taskdict {

struct Provenance {
  std::string source;          ///< The mesh that this is a copy of; empty if none is known.
  std::string transformation;  ///< Empty for a shape as it was made.
  int strength = 0;            ///< 0 if none is known.
};

}  // namespace taskdict
