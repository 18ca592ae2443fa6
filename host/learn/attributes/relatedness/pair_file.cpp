#include "learn/attributes/relatedness/pair_file.hpp"

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "io/array/matrix_file.hpp"

namespace taskdict {

std::vector<RelatedPair> read_pairs(const std::string& source, Index samples) {
  const Matrix<double> table = read_matrix<double>(source);
  if (table.cols() != 2 && table.cols() != 3) {
    throw input_error("{}: is {} x {}, but each row must be two row numbers and perhaps a weight",
                      source, table.rows(), table.cols());
  }
  std::vector<RelatedPair> pairs;
  for (Index p = 0; p < table.rows(); ++p) {
    for (const double sample : table.row(p).first(2)) {
      if (sample >= 0 && sample < static_cast<double>(samples) && sample == std::trunc(sample)) {
        continue;
      }
      throw input_error("{}: pair {}: there is no row {}; the {} samples are numbered from 0 to {}",
                        source, p + 1, sample, samples, samples - 1);
    }
    const double weight = table.cols() == 3 ? table(p, 2) : 1;
    if (weight < 0 || weight > std::numeric_limits<float>::max()) {
      throw input_error("{}: pair {}: the weight {} is {}", source, p + 1, weight,
                        weight < 0 ? "negative" : "too large for 32 bits");
    }
    pairs.push_back({static_cast<Index>(table(p, 0)), static_cast<Index>(table(p, 1)),
                     static_cast<float>(weight)});
  }
  return pairs;
}

}  // namespace taskdict
