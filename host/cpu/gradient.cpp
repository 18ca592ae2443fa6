#include "core/algebra.hpp"
#include "cpu/operations.hpp"

namespace taskdict::cpu {

void back_propagate(const Forward& forward, ConstView sum_slopes, View gradient) {
  const auto& [signals, dictionary, lambda2, codes, segments, activation] = forward;
  Matrix<float> beta(codes.rows, codes.cols);
  Matrix<float> beta_codes(codes.cols, codes.cols);

  // Equation 10: β_Λ = (D_Λ D_Λᵀ + λ₂I)⁻¹ (∂ℓ/∂z)_Λ
  pool_adjoint(codes, segments, activation, sum_slopes, beta.view());
  if (codes.rows > 0) solve_on_supports(dictionary, lambda2, codes, beta.view());

  // Equation 13: ∂ℓ/∂D = βᵀ(X − ZD) − ZᵀβD = βᵀX − (βᵀZ)D − (βᵀZ)ᵀD
  multiply_into<float>(beta.view(), signals, {.a = Transpose::yes}, gradient);
  multiply_into<float>(beta.view(), codes, {.a = Transpose::yes}, beta_codes.view());
  for (const Transpose transpose : {Transpose::no, Transpose::yes}) {
    multiply_into<float>(beta_codes.view(), dictionary, {.a = transpose, .scale = -1, .keep = 1},
                         gradient);
  }
}

}  // namespace taskdict::cpu
