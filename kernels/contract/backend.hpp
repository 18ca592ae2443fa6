#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "contract/assignment.hpp"
#include "contract/code_search.hpp"
#include "contract/coder.hpp"
#include "contract/matrix_view.hpp"
#include "contract/network.hpp"
#include "contract/options.hpp"
#include "contract/point_pairs.hpp"

namespace taskdict {

/// All that a learner asks of a device, as calls on whole batches.
///
/// With n signals of q entries and v atoms, signals are n × q, a dictionary v × q and codes n × v;
/// n may be 0. Every view points into memory from `allocate`, and all inputs are finite.
/// Calls take effect in order but may return early, so a failure can surface as late as the next
/// `download` or `synchronise`. Mismatched shapes throw std::invalid_argument, and other failures
/// std::runtime_error. One thread uses a back end at a time. Equal calls give equal bits.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// "cpu", or "cuda" and the GPU's name in brackets.
  virtual std::string name() const = 0;

  /// Uninitialised memory; null for 0 bytes.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// `host` may be reused as soon as these two return.
  virtual void upload(const void* host, void* device, std::size_t bytes) = 0;
  virtual void download(const void* device, void* host, std::size_t bytes) = 0;
  virtual void copy(const void* source, void* target, std::size_t bytes) = 0;
  virtual void synchronise() = 0;

  virtual void multiply(ConstView a, ConstView b, const Product& product, View c) = 0;

  /// For many calls with one dictionary. That and the back end must outlive the coder, and the
  /// dictionary must not change. The solver is chosen here, by the dictionary's size.
  virtual std::unique_ptr<Coder> prepare(ConstView dictionary, const CodingOptions& options) = 0;

  /// For one.
  void code(ConstView signals, ConstView dictionary, const CodingOptions& options, Start start,
            View codes) {
    prepare(dictionary, options)->code(signals, start, codes);
  }

  /// Vector quantisation. With sigma = 0, a code is 1 at the nearest centre (the first of equals)
  /// and 0 elsewhere. Otherwise it is exp(−‖x − d‖² / 2σ²), scaled to sum to 1.
  virtual void quantise(ConstView signals, ConstView centres, float sigma, View codes) = 0;

  /// The `PointPairs` of the first rows of `points` (n × 6: a position and a unit normal), as many
  /// as `statistics` has. A point at the key's very position is not counted.
  virtual void count_pairs(ConstView points, View statistics) = 0;

  /// sums[s] = Σ weightᵢ · activation(codeᵢ) over the rows i of segment s, which may be empty.
  virtual void pool(ConstView codes, const Segments& segments, Activation activation,
                    View sums) = 0;

  /// Turns the slopes of a loss in `pool`'s sums into its gradient in the dictionary:
  /// gradient = Σ β(x − Dᵀz)ᵀ − z(Dᵀβ)ᵀ over the rows. On the support Λ of the code z of a row of
  /// segment s, β_Λ = (D_Λ D_Λᵀ + λ₂I)⁻¹ (weight · activation′(z) ⊙ sum_slopes[s])_Λ, and elsewhere
  /// β is 0. Unless `signal_slopes` has no rows, each gets the slope in its signal, Dᵀβ.
  virtual void back_propagate(const Forward& forward, ConstView sum_slopes, View gradient,
                              View signal_slopes) = 0;

  /// Scales each row y to x = y / ‖y‖, and writes the norms (n × 1). A row of zeros stays one.
  virtual void normalise(View rows, View norms) = 0;
  /// Turns each slope g in x into the slope in y, (g − (g · x) x) / ‖y‖, or 0 where ‖y‖ = 0.
  virtual void normalise_adjoint(ConstView rows, ConstView norms, View slopes) = 0;

  /// The network's code of each signal.
  virtual void unroll(ConstView signals, const Network& network, View codes) = 0;
  /// Turns the slopes of a loss in `pool`'s sums of those codes into its gradient in the weights.
  virtual void unroll_adjoint(const UnrolledForward& forward, ConstView sum_slopes,
                              View gradient) = 0;

  /// One step on the unit spheres of the atoms. For each atom d, g = gradient − (gradient · d) d;
  /// d moves by −rate · g, or by −rate times Adam's direction for g unless `adam` is null; and d is
  /// scaled to unit norm.
  virtual void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary) = 0;

  /// Replaces `right` (K × m) by M⁻¹ · right. M is symmetric, and is overwritten. It is a failure
  /// if M is not positive definite.
  virtual void solve_positive_definite(View matrix, View right) = 0;

  /// Sets the bits of the values that are above 0, and clears all others.
  virtual void pack(ConstView values, BitView bits) = 0;
  /// Writes each bit as 0 or 1.
  virtual void unpack(ConstBitView bits, View values) = 0;

  /// Greedy binary assignment, from the codes in `bits`. For each sample it sweeps k = 0 … K − 1,
  /// flipping each bit whose flip lowers the sum, until a sweep flips none. `changes` (n × 1) gets
  /// the total of each sample's predicted changes, which is at most 0.
  virtual void assign_bits(const Assignment& problem, BitView bits, View changes) = 0;

  /// The codes nearest to each query in Hamming distance. There are at least as many as it asks
  /// for.
  virtual void rank_by_hamming(ByteView queries, ByteView codes, const RankedCodes& nearest) = 0;
  /// Likewise by a weighted sum of their bits, which is looked up four bits at a time.
  virtual void rank_by_weights(const WeightedQueries& queries, ByteView codes,
                               const RankedCodes& nearest) = 0;

  /// Draws rows in proportion to their squared norms. With those laid end to end, drawn[j] is the
  /// row at the fraction points[j] in [0, 1) of their total, or any row if all are zero.
  /// There must be a row.
  virtual void draw_rows(ConstView rows, const float* points, View drawn) = 0;
};

}  // namespace taskdict
