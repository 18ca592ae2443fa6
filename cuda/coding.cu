#include "coding.hpp"

#include "active_set.cuh"
#include "ista.cuh"
#include "small_active_set.cuh"
#include "solver_launch.cuh"
#include "step_size.cuh"
#include "working_set.cuh"

namespace taskdict::gpu {
namespace {

bool stores_hessian(const Limits& limits, Index atoms, const CodingOptions& options) {
  return options.solver != Solver::exact || atoms <= limits.small_atoms ||
         atoms * atoms * Index{sizeof(double)} <= limits.hessian_bytes;
}

kernels::ElasticNet net_of(const DictionaryTables& tables, const CodingOptions& options) {
  return {{tables.hessian(), tables.ridges(), tables.inverse_norms()},
          options.lambda,
          options.nonnegative};
}

}  // namespace

DeviceDictionary::DeviceDictionary(const Stream& stream, const Blas& blas, const Limits& limits,
                                   ConstView dictionary, const CodingOptions& options,
                                   int* failures)
    : stream_(stream),
      blas_(blas),
      limits_(limits),
      dictionary_(dictionary),
      options_(options),
      failures_(failures),
      tables_(stream, blas, dictionary, options.lambda2,
              stores_hessian(limits, dictionary.rows, options)),
      step_(stream, options.solver == Solver::exact ? 0 : 1) {
  if (options.solver != Solver::exact) find_step_size();
}

// An entry of a signal or a code takes at most 8 bytes in float64, 4 as it is and 8 when packed.
Index DeviceDictionary::chunk_rows() const {
  const Index row_bytes = 20 * (dictionary_.rows + dictionary_.cols);
  return std::clamp<Index>(limits_.workspace_bytes / row_bytes, 1, limits_.chunk_rows);
}

void DeviceDictionary::code(ConstView signals, Start start, View codes) const {
  for (Index first = 0; first < signals.rows; first += chunk_rows()) {
    const Index count = std::min(chunk_rows(), signals.rows - first);
    code_chunk(signals.slice(first, count), start, codes.slice(first, count), {});
  }
}

void DeviceDictionary::code_chunk(ConstView signals, Start start, View codes,
                                  const std::function<void()>& meanwhile) const {
  if (tables_.hessian().rows == 0) return solve_in_rounds(signals, start, codes, meanwhile);
  const DeviceBuffer<double> values(stream_, codes.size() + signals.size());
  const MatrixSpan<double> correlations{values.data(), codes.rows, codes.cols};
  double* wide = values.data() + codes.size();
  widen(stream_, signals, wide);
  blas_.multiply_by_transpose({wide, signals.rows, signals.cols}, tables_.wide_atoms(),
                              correlations);
  if (options_.solver == Solver::exact) {
    solve_exactly(correlations, start, codes, meanwhile);
  } else {
    shrink(correlations, start, codes);
  }
}

void DeviceDictionary::solve_exactly(MatrixView<double> correlations, Start start, View codes,
                                     const std::function<void()>& meanwhile) const {
  const kernels::ElasticNet net = net_of(tables_, options_);
  kernels::LaunchRows rows = all_rows(codes);
  std::optional<DeferredRows> unsolved;
  if (codes.cols <= limits_.small_atoms) {
    rows = unsolved.emplace(stream_, codes.rows).rows();
    const BlockShape block{kernels::block_size,
                           kernels::block_warps * kernels::Tableau::doubles(codes.cols)};
    const Launch launch(stream_, "small_active_set", kernels::small_active_set,
                        blocks_for_rows(codes.rows), block);
    launch(net, start, static_cast<int>(limits_.small_steps), rows.list, correlations, codes);
  }
  const auto pass = [&](auto kernel, const kernels::LaunchRows& some, Index capacity,
                        const kernels::RowList& deferred) {
    const SolverLaunch active_set(stream_, limits_, "active_set", kernel, some,
                                  kernels::WarpActiveSet::doubles(capacity));
    const kernels::ActiveSetPass settings{start, static_cast<int>(capacity),
                                          limits_.steps_an_atom * codes.cols, deferred, failures_};
    active_set(net, settings, correlations, codes);
    start = Start::warm;  // A row that outgrows its room leaves the point that it reached.
  };
  with_growing_room(stream_, limits_, codes.cols, rows, kernels::active_set<Memory::shared>,
                    kernels::active_set<Memory::global>, pass, meanwhile);
}

void DeviceDictionary::solve_in_rounds(ConstView signals, Start start, View codes,
                                       const std::function<void()>& meanwhile) const {
  const DeviceBuffer<double> residuals(stream_, signals.size());
  const DeviceBuffer<float> rounded(stream_, signals.size());
  const DeviceBuffer<float> slopes(stream_, codes.size());
  const DeviceBuffer<kernels::Progress> progress(stream_, codes.rows);
  const DeviceBuffer<kernels::RoundCounts> counts(stream_, 1);
  kernels::Round round{dictionary_,
                       net_of(tables_, options_),
                       signals,
                       codes,
                       start,
                       progress.data(),
                       {residuals.data(), signals.rows, signals.cols},
                       {rounded.data(), signals.rows, signals.cols},
                       {slopes.data(), codes.rows, codes.cols},
                       static_cast<int>(limits_.round_support) + 2 * kernels::warp_size,
                       limits_.steps_an_atom,
                       counts.data(),
                       failures_};
  stream_.clear(progress.data(), codes.rows * sizeof(kernels::Progress));
  stream_.copy(signals.data, rounded.data(), signals.size() * sizeof(float), cudaMemcpyDefault);

  for (Index rounds_left = 100 + codes.cols; rounds_left > 0; --rounds_left) {
    blas_.multiply(round.rounded_residuals, dictionary_, {Transpose::no, Transpose::yes},
                   signals.cols, {slopes.data(), codes.rows, codes.cols});
    stream_.clear(counts.data(), sizeof(kernels::RoundCounts));
    const SolverLaunch working_set(stream_, limits_, "working_set", kernels::working_set,
                                   all_rows(codes), kernels::WarpRound::doubles(round.room));
    working_set(round);
    if (meanwhile) meanwhile();
    const kernels::RoundCounts left = stream_.fetch(counts.data());
    if (left.unsolved == 0) return;
    if (left.crowded > 0) round.room += round.room / 2;
  }
  throw std::runtime_error("code: the working-set solver did not converge");
}

void DeviceDictionary::shrink(MatrixView<double> correlations, Start start, View codes) const {
  const kernels::IstaPass pass{start, options_.solver == Solver::fista, options_.iterations,
                               options_.tolerance, step_.data()};
  const Index doubles = kernels::Ista::doubles(codes.cols);
  const auto run = [&](auto kernel) {
    const SolverLaunch ista(stream_, limits_, "ista", kernel, all_rows(codes), doubles);
    ista(net_of(tables_, options_), pass, correlations, codes);
  };
  if (kernels::block_warps * doubles <= shared_doubles_limit) {
    run(kernels::ista<Memory::shared>);
  } else {
    run(kernels::ista<Memory::global>);
  }
}

void DeviceDictionary::find_step_size() const {
  const Index atoms = dictionary_.rows;
  const DeviceBuffer<double> vectors(stream_, 2 * atoms);
  const MatrixSpan<double> x{vectors.data(), 1, atoms};
  const MatrixSpan<double> image{x.row(1), 1, atoms};
  const Launch iterate(stream_, "power_iterate", kernels::power_iterate, 1, {kernels::warp_size});
  iterate(nullptr, atoms, x.data, step_.data());
  for (int round = 0; round < kernels::power_iterations; ++round) {
    blas_.multiply_by_transpose(x, tables_.hessian(), image);
    iterate(image.data, atoms, x.data, step_.data());
  }
}

}  // namespace taskdict::gpu
