// Features with a known structure, for the attribute method.
#pragma once

#include "learn/attributes/model.hpp"
#include "learn/predict/agreement.hpp"
#include "linalg/algebra.hpp"
#include "support/support.hpp"

namespace taskdict {

/// Each sample is the sum of some atoms, plus noise, and then centred.
struct PlantedAtoms {
  PlantedAtoms(Index count, Index atom_count, Index dimension, float noise, Random random)
      : atoms(random_unit_rows(atom_count, dimension, random)),
        codes(positive_entries(random_matrix(count, atom_count, random))),
        samples(random_matrix(count, dimension, random)) {
    multiply_into<float>(codes.unpacked().view(), atoms.view(), {.keep = noise}, samples.view());
    subtract_from_rows(samples, column_means(samples));
  }

  Matrix<float> atoms;
  Bits codes;
  Matrix<float> samples;
};

/// Noisy samples about a centre for each class; sample i is of class i % classes.
inline FeatureSet noisy_classes(Index count, int classes, Index dimension, float noise,
                                Random random) {
  const Matrix<float> centres = random_unit_rows(classes, dimension, random);
  FeatureSet set{random_matrix(count, dimension, random), {TargetKind::classes, {}, {}, {}}};
  for (int c = 0; c < classes; ++c) set.targets.names.push_back("class" + std::to_string(c));
  for (int i = 0; i < count; ++i) {
    set.targets.labels.push_back({i % classes});
    for (Index j = 0; j < dimension; ++j)
      set.features(i, j) = noise * set.features(i, j) + centres(i % classes, j);
  }
  return set;
}

inline double accuracy_on(Backend& backend, const BinaryModel& model, const FeatureSet& set,
                          std::span<const Index> rows) {
  const Bits codes = encode_features(backend, model, set.features.select_rows(rows));
  return accuracy(predict(model.predictor, codes), set.targets.select(rows));
}

}  // namespace taskdict
