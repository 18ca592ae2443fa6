#pragma once

#include "contract/network_problem.hpp"
#include "cuda/solver_checks.hpp"
#include "cuda_backend.hpp"
#include "emulator.hpp"
#include "learn/dictionary/sparse_coding.hpp"

namespace taskdict {

using emulator::machine;

class Machine : public SolverTest {
 protected:
  void TearDown() override { machine() = {}; }

  /// Makes every call of the shape method, and waits once.
  void take_a_shape_step(Index count = 40) {
    const auto x = upload(signals);
    auto atoms = upload(dictionary.select_rows(numbers_between(0, count)));
    const auto weights = upload(random_matrix(1, x.rows(), random));
    const DeviceMatrix<Index> offsets(*backend, {1, 2, {0, x.rows()}});
    const Segments segments{offsets.data(), weights.data(), 1};
    DeviceMatrix<> codes(*backend, x.rows(), atoms.rows());
    DeviceMatrix<> sums(*backend, 1, atoms.rows());
    DeviceMatrix<> gradient(*backend, atoms.rows(), atoms.cols());
    DeviceMatrix<> slopes(*backend, x.rows(), x.cols());
    const DeviceMatrix<> points(*backend, Matrix<float>(2, 6));
    DeviceMatrix<> pairs(*backend, 1, PointPairs::columns);
    waits_before_the_step = machine().counts.waits;
    backend->quantise(x.view(), atoms.view(), 0, codes.view());
    backend->count_pairs(points.view(), pairs.view());
    backend->code(x.view(), atoms.view(), {.lambda = 0.8}, Start::warm, codes.view());
    backend->pool(codes.view(), segments, Activation::atan, sums.view());
    backend->back_propagate({x.view(), atoms.view(), 0.1, codes.view(), segments, Activation::atan},
                            sums.view(), gradient.view(), slopes.view());
    backend->descend(gradient.view(), 0.1F, nullptr, atoms.view());
    atoms.download();
  }

  /// The same for binary codes.
  void take_a_binary_step() {
    const auto x = upload(signals);
    const auto points = upload({1, 2, {0.25F, 0.75F}});
    const DeviceMatrix<int> labels(*backend, Matrix<int>(x.rows(), 1));
    auto matrix = upload({2, 2, {2, 1, 1, 2}});
    const auto gram = upload({2, 2, {1, 0, 0, 1}});
    auto scores = upload({x.rows(), 2});
    DeviceMatrix<> atoms(*backend, 2, x.cols());
    DeviceMatrix<> slopes(*backend, x.rows(), 2);
    DeviceMatrix<> changes(*backend, x.rows(), 1);
    DeviceMatrix<Word> bits(*backend, x.rows(), 1);
    waits_before_the_step = machine().counts.waits;
    backend->draw_rows(x.view(), points.data(), atoms.view());
    backend->solve_positive_definite(matrix.view(), atoms.view());
    backend->multiply(x.view(), atoms.view(), {.b = Transpose::yes}, slopes.view());
    backend->pack(slopes.view(), bits.view());
    backend->assign_bits(
        {gram.view(), slopes.view(), {1, gram.view(), labels.data(), scores.view()}, {}},
        bits.view(), changes.view());
    backend->unpack(bits.view(), slopes.view());
    slopes.download();
  }

  /// The same for learnt filters and the fast encoder.
  void take_a_network_step() {
    auto x = upload(signals);
    auto slopes = upload(signals);
    const auto weights = upload(random_matrix(Network::rows_for(x.cols(), 3, 2), 3, random));
    const Network network{weights.view(), 2};
    const DeviceMatrix<Index> offsets(*backend, {1, 2, {0, x.rows()}});
    DeviceMatrix<> norms(*backend, x.rows(), 1);
    DeviceMatrix<> codes(*backend, x.rows(), 3);
    DeviceMatrix<> gradient(*backend, weights.rows(), 3);
    waits_before_the_step = machine().counts.waits;
    backend->normalise(x.view(), norms.view());
    backend->normalise_adjoint(x.view(), norms.view(), slopes.view());
    backend->unroll(x.view(), network, codes.view());
    backend->unroll_adjoint({x.view(), network, {offsets.data(), norms.data(), 1}},
                            codes.view().slice(0, 1), gradient.view());
    gradient.download();
  }

  const Matrix<float> signals = random_unit_rows(11, 6, random);
  const Matrix<float> dictionary = random_unit_rows(40, 6, random);
  int waits_before_the_step = 0;
};

}  // namespace taskdict
