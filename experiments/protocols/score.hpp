#pragma once

#include <string>

namespace taskdict {

/// `part` is empty for the test samples, "validation" for those that choose among settings, and
/// otherwise a name such as "novel" or "holes". Scores are fractions, except for the metrics
/// `atoms` and `rmse`. The first score of a part is its headline.
struct Score {
  std::string part;
  std::string metric;
  double value;
};

}  // namespace taskdict
