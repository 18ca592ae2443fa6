#include "assign_bits.cuh"
#include "diagonal.cuh"
#include "dictionary.hpp"
#include "launch.cuh"
#include "operations.hpp"
#include "packing.cuh"

namespace taskdict::gpu {

void pack(const Stream& stream, ConstView values, BitView bits) {
  const Launch launch(stream, "pack", kernels::pack, blocks_for_rows(bits.rows));
  launch(values, bits);
}

void unpack(const Stream& stream, ConstBitView bits, View values) {
  const Launch launch(stream, "unpack", kernels::unpack, blocks_for_rows(bits.rows));
  launch(bits, values);
}

void assign_bits(const Stream& stream, Assignment problem, BitView bits, View changes) {
  using kernels::Memory;
  if (problem.hinge.weight == 0) problem.hinge = {};
  const Index atoms = problem.gram.rows;
  const Columns by_class(stream, problem.hinge.classifier);
  const DeviceBuffer<float> diagonal(stream, atoms);
  const Launch copy_diagonal(stream, "diagonal", kernels::diagonal, blocks_for_entries(atoms));
  copy_diagonal(problem.gram, diagonal.data());

  const Index doubles =
      kernels::block_warps * kernels::assign_bits_doubles(atoms, problem.hinge.scores.cols);
  const bool fits = doubles <= shared_doubles_limit;
  const auto kernel =
      fits ? &kernels::assign_bits<Memory::shared> : &kernels::assign_bits<Memory::global>;
  const Launch launch(stream, "assign_bits", kernel, blocks_for_rows(bits.rows),
                      {.shared_doubles = fits ? doubles : 0});
  launch(problem, {diagonal.data(), by_class.view()}, bits, changes);
}

}  // namespace taskdict::gpu
