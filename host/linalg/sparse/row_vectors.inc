// Rows of a block as vectors of the processor. A file of kernels includes this once for each
// instruction set, inside the namespace of that set.

namespace hn = hwy::HWY_NAMESPACE;

// Where a vector is narrower than a row, the kernels' loops over `lane` make several passes.
constexpr hn::CappedTag<double, block_width> tag;
using Vector = hn::Vec<decltype(tag)>;
static_assert(block_width == 4, "`Quad` is unrolled for four vectors");

static HWY_INLINE Vector load(const BlockRow& row, std::size_t lane) {
  return hn::Load(tag, row.data() + lane);
}

static HWY_INLINE void store(Vector vector, BlockRow& row, std::size_t lane) {
  hn::Store(vector, tag, row.data() + lane);
}

/// sum − factor·vector
static HWY_INLINE Vector minus(Vector sum, double factor, Vector vector) {
  return hn::NegMulAdd(hn::Set(tag, factor), vector, sum);
}

/// A square Q in registers, a vector for each row.
struct Quad {
  Vector a, b, c, d;

  static HWY_INLINE Quad zero() {
    return {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
  }

  static HWY_INLINE Quad from(const BlockRow* rows, std::size_t lane) {
    return {load(rows[0], lane), load(rows[1], lane), load(rows[2], lane), load(rows[3], lane)};
  }

  HWY_INLINE void store_to(BlockRow* rows, std::size_t lane) const {
    store(a, rows[0], lane), store(b, rows[1], lane);
    store(c, rows[2], lane), store(d, rows[3], lane);
  }

  HWY_INLINE Quad operator+(const Quad& other) const {
    return {hn::Add(a, other.a), hn::Add(b, other.b), hn::Add(c, other.c), hn::Add(d, other.d)};
  }

  /// x − fQ
  HWY_INLINE Vector taken_from(Vector x, const BlockRow& f) const {
    return minus(minus(minus(minus(x, f[0], a), f[1], b), f[2], c), f[3], d);
  }

  /// Q ← Q − fᵀx
  HWY_INLINE void subtract_outer(const BlockRow& f, Vector x) {
    a = minus(a, f[0], x), b = minus(b, f[1], x);
    c = minus(c, f[2], x), d = minus(d, f[3], x);
  }
};
