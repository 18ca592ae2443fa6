// Dictionaries that are learnt without labels, by coding the samples and updating the atoms in
// turn.
#pragma once

#include "backend/host_operands.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "core/run.hpp"
#include "learn/dictionary/seeds.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

template <class T>
void stop_if_diverged(const Matrix<T>& learnt) {
  if (std::isfinite(squared_norm(learnt.values()))) return;
  throw input_error("training diverged: scale the descriptors down, or lower the step size");
}

/// Samples X, their codes Z and a dictionary D on a device: what k-means and unsupervised
/// dictionary learning both alternate on. The dictionary's update needs only two small sums.
/// Each rank holds its share of X and Z, and all make each call together.
class AlternatingSolver {
 public:
  /// `samples` must outlive this.
  AlternatingSolver(ConstView samples, Index atoms, const Run& run);

  /// A stage that calls pass(0) … pass(count − 1), or those that its checkpoint has not seen. A
  /// pass may change only the dictionary, the generator and Z.
  void iterate(std::string_view stage, Index count, Matrix<float>& dictionary, Random& random,
               const std::function<void(Index)>& pass);

  /// Sets Z to the elastic-net codes, starting from those of the previous call.
  void code(const Matrix<float>& dictionary, const CodingOptions& options);
  /// Sets Z by hard quantisation.
  void assign(const Matrix<float>& centres);

  Matrix<float> codes_by_codes();    ///< ZᵀZ
  Matrix<float> codes_by_samples();  ///< ZᵀX
  /// The mean of ‖x − Dᵀz‖².
  double mean_squared_error();

  /// Replaces each of these atoms by a sample, drawn mostly from those that D fits worst.
  void reseed(std::span<const Index> unused, Matrix<float>& dictionary, Random& random);

 private:
  Matrix<float> summed(const DeviceMatrix<>& own) const;
  std::vector<double> squared_errors();

  Run run_;
  RowPartition share_;
  ConstView host_samples_;
  Start start_ = Start::cold;
  DeviceInput samples_;
  DeviceMatrix<> codes_;
  DeviceMatrix<> dictionary_;
  DeviceMatrix<> codes_by_codes_;
  DeviceMatrix<> codes_by_samples_;
};

struct Clusters {
  Matrix<float> centres;
  double radius = 0;  ///< The root-mean-square distance from a sample to its centre.
};

/// Lloyd's algorithm from these centres. One that loses all its samples is reseeded. Each rank
/// gives its share of the samples.
Clusters k_means(ConstView samples, Matrix<float> centres, Index iterations, Random random,
                 const Run& run);

/// Equation 7: lowers ½‖X − ZD‖² + λ‖Z‖₁ + (λ₂/2)‖Z‖² over the codes and over atoms of unit norm in
/// turn, from this dictionary. An atom that no sample uses is reseeded from the samples, of which
/// each rank gives its share.
Matrix<float> learn_unsupervised(ConstView samples, Matrix<float> dictionary,
                                 const CodingOptions& coding, Index iterations, Random random,
                                 const Run& run);

}  // namespace taskdict
