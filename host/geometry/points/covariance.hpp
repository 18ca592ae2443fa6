#pragma once

#include <Eigen/Eigenvalues>
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// The principal axes of a 3 × 3 covariance, as columns, with the least variance first.
inline Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal_axes(
    const Eigen::Matrix3d& covariance, int wanted = Eigen::ComputeEigenvectors) {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(covariance, wanted);
  return solver;
}

inline Eigen::Vector3d as_vector(const Point& point) {
  return {point[0], point[1], point[2]};
}

}  // namespace taskdict
