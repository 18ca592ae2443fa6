#include "api/arguments.hpp"
#include "api/codes.hpp"
#include "api/configs.hpp"
#include "api/state.hpp"
#include "learn/dictionary/seeds.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "learn/shapes/filters.hpp"
#include "taskdict/coding.hpp"

namespace taskdict::v1 {
namespace {

// All the signals, or `most` of them at random.
Matrix<float> some_signals(ConstView signals, Index most, Random random) {
  if (signals.rows <= most) return copy_of(signals);
  std::vector<Index> rows = numbers_between(0, signals.rows);
  random.shuffle(rows);
  Matrix<float> some(most, signals.cols);
  for (Index i = 0; i < most; ++i) std::copy_n(signals.row(rows[i]), signals.cols, &some(i, 0));
  return some;
}

// Unlike descriptors, signals differ in norm, and two that lie far apart may be the same atom.
Matrix<float> spread_directions(Matrix<float> samples, Index count, Random random) {
  for (Index i = 0; i < samples.rows(); ++i) scale_to_unit_norm(samples.row(i));
  return spread_seeds(samples, count, random);
}

}  // namespace

SparseCoder SparseCoder::fit(MatrixView<float> signals, const Config& config,
                             const Context& context) {
  return SparseCoder(State{guarded(context, [&](Call& call) {
    const JobConfig settled = resolved_for_coder(config);
    const DictionaryOptions& learning = settled.shapes.dictionary;
    const Random random(settled.seed);
    const Matrix<float> samples =
        some_signals(checked_rows(signals, "signals"), learning.samples, random.fork("samples"));
    BagModel model;
    model.options = settled.shapes;
    model.from_descriptor_files = true;
    model.dictionary = learn_unsupervised(
        samples, spread_directions(samples, learning.atoms, random.fork("seeds")),
        model.options.coding, learning.iterations, random.fork("unsupervised"),
        {call.backend(), call});
    stop_if_diverged(model.dictionary);
    return model;
  })});
}

SparseCoder SparseCoder::from_dictionary(MatrixView<float> dictionary, const Config& config) {
  return SparseCoder(State{guarded([&] {
    BagModel model;
    model.dictionary = copy_of(checked_rows(dictionary, "dictionary"));
    model.from_descriptor_files = true;
    Config sized = config;
    sized.settings.try_emplace("dictionary.atoms", dictionary.rows);
    model.options = resolved_for_coder(sized).shapes;
    if (const Index atoms = model.options.dictionary.atoms; atoms != dictionary.rows)
      refuse("dictionary.atoms is {}, but the dictionary has {} rows", atoms, dictionary.rows);
    return model;
  })});
}

SparseCoder SparseCoder::load(const std::filesystem::path& file) {
  return SparseCoder(State::from_file(file, Task::shapes));
}

SparseCoder SparseCoder::from_bytes(const std::string& bytes) {
  return SparseCoder(State::from_bytes(bytes, Task::shapes));
}

Matrix<float> SparseCoder::encode(MatrixView<float> signals, const Context& context) const {
  return guarded(context, [&](Call& call) {
    const BagModel& model = state().shapes();
    const CodingOptions& options = model.options.coding;
    const ConstView given = checked(signals, "signals", dimension());
    if (given.rows == 0) return Matrix<float>(0, model.dictionary.rows());
    const Matrix<float> rows = filtered(copy_of(given), model.filters);
    const Matrix<float> codes = finite_codes(call, model, rows);
    if (options.solver != Solver::exact) {
      const double residual = optimality_residual(rows, model.dictionary, options, codes);
      if (residual > 100 * options.tolerance) {
        call.warn(fmt::format(
            "the codes miss the optimality conditions by up to {:.1e}; raise coding.iterations",
            residual));
      }
    }
    return published(codes);
  });
}

}  // namespace taskdict::v1
