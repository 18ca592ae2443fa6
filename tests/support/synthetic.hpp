// Inputs that behave like real descriptors, without the cost of a mesh.
#pragma once

#include <vector>

#include "learn/shapes/model.hpp"
#include "linalg/vectors.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

/// Unit rows on a smooth surface, so that atoms drawn from them are nearly parallel. `bend` changes
/// that surface a little; `skew` changes only where on it the rows fall.
inline Matrix<float> smooth_descriptors(Index rows, Index cols, Random& random, double bend = 0,
                                        double skew = 0) {
  Matrix<float> descriptors(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    const double u = std::pow(random.uniform(), std::exp(skew));
    const double v = random.uniform();
    for (Index j = 0; j < cols; ++j) {
      const double wave = 0.6 * std::sin(u * (1 + j % 5) + j) + 0.3 * std::cos(v * (1 + j % 3) * 2);
      descriptors(i, j) = static_cast<float>(1 + wave + bend * std::cos(2.5 * j));
    }
    scale_to_unit_norm(descriptors.row(i));
  }
  return descriptors;
}

/// Classes that differ by a small bend, under a larger skew that differs from shape to shape.
class SyntheticShapes {
 public:
  SyntheticShapes(int classes, int per_class, Index vertices, Random random) {
    for (int i = 0; i < classes * per_class; ++i) {
      const int label = i % classes;
      const double skew = random.uniform(-0.5, 0.5);
      shapes_.push_back(make_shape(smooth_descriptors(vertices, 8, random, 0.04 * label, skew),
                                   std::vector<double>(vertices, 1)));
      set.labels.push_back(label);
    }
    set.shapes = pointers_to(shapes_);
  }
  SyntheticShapes(const SyntheticShapes&) = delete;

  double mean_average_precision(Backend& backend, const BagModel& model) const {
    const Matrix<float> bags = encode_shapes(backend, model, set.shapes);
    return leave_one_out(bags.cast<double>(), set.labels, model.options.loss.metric).scores.map;
  }

  TrainingSet set;

 private:
  std::vector<DescriptorSet> shapes_;
};

/// Small enough for the emulator.
inline ShapeOptions brief_training(ShapeMethod method) {
  ShapeOptions options;
  options.dictionary = {.method = method, .atoms = 12, .samples = 200, .iterations = 5};
  options.training.adam = {.steps = 25, .rate = 0.01};
  options.training.sgd = {.steps = 25, .rate = 0.1};
  options.training.resample_every = 13;
  return options;
}

inline ShapeOptions brief_training_of_every_part() {
  ShapeOptions options = brief_training(ShapeMethod::supervised);
  options.filters = {.learn = true, .count = 6};
  options.weighting = Weighting::learnt;
  options.loss.metric = Metric::chi2;
  options.encoder = {.layers = 2, .imitation_steps = 20, .steps = 15};
  return options;
}

}  // namespace taskdict
