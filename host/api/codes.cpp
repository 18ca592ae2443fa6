#include "api/codes.hpp"

#include "api/arguments.hpp"
#include "backend/cpu/float64.hpp"
#include "taskdict/coding.hpp"

namespace taskdict::v1 {
namespace {

double checked_weight(double weight, const char* name) {
  if (!(weight >= 0 && weight <= 1e30)) refuse("{} must be from 0 to 1e30, not {}", name, weight);
  return weight;
}

CodingOptions options_of(const Penalty& penalty) {
  return {checked_weight(penalty.lambda1, "lambda1"), checked_weight(penalty.lambda2, "lambda2"),
          penalty.nonnegative};
}

void require_cpu(const Context& context) {
  if (context.device == Device::cuda) refuse("device cuda needs float32: float64 runs on the CPU");
}

template <class AnyMatrix>
void require_no_overflow(const AnyMatrix& result, const char* name) {
  const auto* first = result.data();
  if (std::all_of(first, first + result.rows() * result.cols(),
                  [](auto value) { return std::isfinite(value); })) {
    return;
  }
  refuse("the {} are too large for float{}; scale the signals down", name, 8 * sizeof *first);
}

cpu::Doubles view_to_fill(Matrix<double>& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}

}  // namespace

Matrix<float> finite_codes(Call& call, const BagModel& model, const Matrix<float>& signals) {
  Matrix<float> codes =
      code_signals(call.backend(), signals, model.dictionary, model.options.coding).codes;
  require_no_overflow(codes, "codes");
  return codes;
}

Matrix<float> exact_codes(MatrixView<float> signals, MatrixView<float> dictionary,
                          const Penalty& penalty, const Context& context) {
  return guarded(context, [&](Call& call) {
    BagModel model;
    model.options.coding = options_of(penalty);
    model.dictionary = copy_of(checked_rows(dictionary, "dictionary"));
    return published(
        finite_codes(call, model, copy_of(checked(signals, "signals", dictionary.cols))));
  });
}

Matrix<double> exact_codes(MatrixView<double> signals, MatrixView<double> dictionary,
                           const Penalty& penalty, const Context& context) {
  return guarded(context, [&](Call& /*call*/) {
    require_cpu(context);
    const cpu::ConstDoubles atoms = checked_rows(dictionary, "dictionary");
    const cpu::ConstDoubles rows = checked(signals, "signals", atoms.cols);
    Matrix<double> codes(rows.rows, atoms.rows);
    cpu::code_in_float64(rows, atoms, options_of(penalty), view_to_fill(codes));
    require_no_overflow(codes, "codes");
    return codes;
  });
}

Gradients code_gradients(MatrixView<double> signals, MatrixView<double> dictionary,
                         MatrixView<double> codes, MatrixView<double> gradient, double lambda2,
                         const Context& context) {
  return guarded(context, [&](Call& /*call*/) {
    require_cpu(context);
    const cpu::ConstDoubles atoms = checked_rows(dictionary, "dictionary");
    const cpu::CodedDoubles forward = {checked(signals, "signals", atoms.cols), atoms,
                                       checked_weight(lambda2, "lambda2"),
                                       checked(codes, "codes", atoms.rows)};
    if (codes.rows != signals.rows || gradient.rows != signals.rows) {
      refuse("signals, codes and gradient have {}, {} and {} rows, but must have equally many",
             signals.rows, codes.rows, gradient.rows);
    }
    Gradients result = {{signals.rows, atoms.cols}, {atoms.rows, atoms.cols}};
    cpu::back_propagate_in_float64(forward, checked(gradient, "gradient", atoms.rows),
                                   view_to_fill(result.signals), view_to_fill(result.dictionary));
    require_no_overflow(result.signals, "gradients");
    require_no_overflow(result.dictionary, "gradients");
    return result;
  });
}

}  // namespace taskdict::v1
