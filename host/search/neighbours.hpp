#pragma once

#include "taskdict/matrix.hpp"

namespace taskdict {

/// A row for each query, nearest first. Of equally near rows, the lower comes first.
template <class Distance>
struct Neighbours {
  Matrix<Index> rows;  ///< In the collection.
  Matrix<Distance> distances;
};

}  // namespace taskdict
