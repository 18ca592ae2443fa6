// The loop of supervised training, which the dictionary and the fast encoder share.
#pragma once

#include "learn/shapes/batch.hpp"
#include "learn/shapes/model.hpp"
#include "learn/shapes/triplets.hpp"

namespace taskdict {

/// What a stage of supervised training moves.
class Trainee {
 public:
  Trainee() = default;
  Trainee(const Trainee&) = delete;
  Trainee& operator=(const Trainee&) = delete;
  virtual ~Trainee() = default;

  virtual Matrix<double> bags(Batch& batch) = 0;
  /// Step t = 1, 2 …, after `bags`, on one or more triplets that violate the margin.
  virtual void descend(Batch& batch, const Matrix<double>& bags, std::vector<Triplet> triplets,
                       Index t) = 0;

  virtual void save(Snapshot& snapshot) const = 0;
  virtual void restore(const Snapshot& snapshot) = 0;
};

/// Takes the steps that the checkpoint has not seen, and returns the records of all.
std::vector<StepRecord> take_steps(std::string_view stage, Index steps, Trainee& trainee,
                                   const TrainingSet& set, const BagModel& model, Random random,
                                   const Run& run);

}  // namespace taskdict
