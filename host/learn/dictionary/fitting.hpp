#pragma once

#include "backend/device_matrix.hpp"
#include "core/checkpoint.hpp"
#include "core/random.hpp"
#include "core/run.hpp"
#include "learn/dictionary/seeds.hpp"

namespace taskdict {

/// Samples X, their codes Z and a dictionary D on a device: what k-means and unsupervised
/// dictionary learning both alternate on. The dictionary's update needs only two small sums.
/// Each rank holds its share of X and Z, and all make each call together.
class Fitting {
 public:
  Fitting(Backend& backend, const Matrix<float>& samples, Index atoms, Communicator& ranks);

  /// A stage that calls pass(0) … pass(count − 1), or those that its checkpoint has not seen. A
  /// pass may change only the dictionary, the generator and Z.
  void iterate(std::string_view stage, Index count, Matrix<float>& dictionary, Random& random,
               Monitor& progress, Checkpoint& checkpoint, const std::function<void(Index)>& pass);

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

  Backend& backend_;
  RowPartition share_;
  const Matrix<float>& host_samples_;
  Start start_ = Start::cold;
  DeviceMatrix<> samples_;
  DeviceMatrix<> codes_;
  DeviceMatrix<> dictionary_;
  DeviceMatrix<> codes_by_codes_;
  DeviceMatrix<> codes_by_samples_;
};

}  // namespace taskdict
