// Task-driven dictionary learning (Mairal, Bach and Ponce 2012): the dictionary D and a head (W, b)
// lower the mean loss of Wᵀz + b, where z is a signal's elastic-net code in D.
#pragma once

#include "core/random.hpp"
#include "core/run.hpp"
#include "core/targets.hpp"
#include "learn/classifier/options.hpp"

namespace taskdict {

struct TaskDrivenFit {
  Matrix<float> dictionary;    ///< v × q
  Matrix<float> head;          ///< (v + 1) × outputs
  std::vector<double> losses;  ///< The mean of each epoch, without smoothing.
  double seconds = 0;          ///< Of the steps that this call took.
};

/// From this dictionary and a head of zeros. Each rank gives its share of the samples, and all get
/// the result, which does not depend on their number but for rounding.
TaskDrivenFit learn_task_driven(const Matrix<float>& signals, const TargetSet& targets,
                                const Matrix<float>& dictionary, const ClassifierOptions& options,
                                Random random, const Run& run);

}  // namespace taskdict
