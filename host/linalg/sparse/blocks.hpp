// Vectors in blocks of four.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "contract/matrix_view.hpp"
#include "linalg/sparse/sparse.hpp"

namespace taskdict {

/// How many vectors are worked on together. A block of them is stored by rows, so that each entry
/// of a sparse matrix is read once and meets all of them in one instruction.
constexpr Index block_width = 4;

struct alignas(block_width * sizeof(double)) BlockRow : std::array<double, block_width> {};
using Square = std::array<BlockRow, block_width>;
using Block = std::span<BlockRow>;
using ConstBlock = std::span<const BlockRow>;

constexpr Square unit_square = {{{{1, 0, 0, 0}}, {{0, 1, 0, 0}}, {{0, 0, 1, 0}}, {{0, 0, 0, 1}}}};

/// Blocks of one length, side by side.
using Blocks = std::span<const Block>;

/// Asks for huge pages under memory that is yet to be touched. With small pages, the faults take a
/// sixth of the time for a large mesh.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Up to `capacity` blocks. Memory is touched only as they are used.
class BlockStore {
 public:
  BlockStore(Index length, Index capacity);

  /// A new last block, with arbitrary entries.
  Block add();
  Blocks blocks() const { return blocks_; }

 private:
  Index length_;
  std::unique_ptr<BlockRow[]> rows_;
  std::vector<Block> blocks_;
};

// Products of blocks, in the vector instructions that the processor has.

/// VᵀX. The square for block i of V and block j of X is number i·|X| + j.
std::vector<Square> project(Blocks v, Blocks x);

/// X ← X − VC, with C laid out as above.
void subtract_product(Blocks v, std::span<const Square> c, Blocks x);

/// X ← XT.
void multiply_by(Block x, const Square& t);

/// Σᵢ wᵢ·(Ax − λx)ᵢ² for each column x of X and its λ.
BlockRow residual_squares(const SparseMatrix& matrix, ConstBlock x, const BlockRow& values,
                          std::span<const double> weights);

}  // namespace taskdict
