// The operations that are one simple kernel each.
#include <cmath>

#include "check_factor.cuh"
#include "descend.cuh"
#include "dictionary.hpp"
#include "launch.cuh"
#include "normalise.cuh"
#include "normalise_adjoint.cuh"
#include "operations.hpp"
#include "quantise.cuh"
#include "scale.cuh"
#include "transpose.cuh"

namespace taskdict::gpu {

void quantise(const Stream& stream, ConstView signals, ConstView centres, float sigma, View codes) {
  const Columns columns(stream, centres);
  const Launch launch(stream, "quantise", kernels::quantise, blocks_for_rows(signals.rows));
  launch(signals, columns.view(), sigma, codes);
}

void normalise(const Stream& stream, View rows, View norms) {
  const Launch launch(stream, "normalise", kernels::normalise, blocks_for_rows(rows.rows));
  launch(rows, norms.data);
}

void normalise_adjoint(const Stream& stream, ConstView rows, ConstView norms, View slopes) {
  const Launch launch(stream, "normalise_adjoint", kernels::normalise_adjoint,
                      blocks_for_rows(rows.rows));
  launch(rows, norms.data, slopes);
}

void descend(const Stream& stream, ConstView gradient, float rate, const AdamState* adam,
             View dictionary) {
  kernels::Direction direction;
  if (adam != nullptr) {
    const auto bias = [&](double beta) { return 1 - std::pow(beta, adam->step); };
    direction = {*adam, bias(AdamState::beta1), bias(AdamState::beta2)};
  }
  const Launch launch(stream, "descend", kernels::descend, blocks_for_rows(dictionary.rows));
  launch(gradient, rate, direction, dictionary);
}

void scale(const Stream& stream, float factor, View matrix) {
  const Launch launch(stream, "scale", kernels::scale, blocks_for_entries(matrix.size()));
  launch(factor, matrix);
}

void transpose(const Stream& stream, ConstView matrix, View transposed) {
  const Launch launch(stream, "transpose", kernels::transpose, blocks_for_entries(matrix.size()));
  launch(matrix, transposed);
}

void check_factor(const Stream& stream, ConstView factor, const int* info, int* failed_row) {
  const Launch launch(stream, "check_factor", kernels::check_factor, 1, {kernels::warp_size});
  launch(factor, info, failed_row);
}

}  // namespace taskdict::gpu
