// Small labelled inputs.
#pragma once

#include <fmt/core.h>

#include "core/bits.hpp"
#include "core/random.hpp"
#include "core/targets.hpp"

namespace taskdict {

inline Bits coin_flips(Index rows, Index cols, Random& random) {
  Bits bits(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k < cols; ++k) bits.set(i, k, random.below(2) == 1);
  }
  return bits;
}

/// Sample i is of class i mod `classes`.
inline std::vector<int> classes_in_turn(Index samples, Index classes) {
  std::vector<int> labels(samples);
  for (Index i = 0; i < samples; ++i) labels[i] = static_cast<int>(i % classes);
  return labels;
}

/// Each sample's row of `prototypes`, with each bit flipped by this chance.
inline Bits noisy_copies(const Bits& prototypes, std::span<const int> labels, double chance,
                         Random& random) {
  Bits codes(std::ssize(labels), prototypes.cols());
  for (Index i = 0; i < codes.rows(); ++i) {
    for (Index k = 0; k < codes.cols(); ++k) {
      codes.set(i, k, prototypes(labels[i], k) != (random.uniform() < chance));
    }
  }
  return codes;
}

inline TargetSet named_targets(TargetKind kind, Index names) {
  TargetSet targets{kind, {}, {}, {}};
  for (Index c = 0; c < names; ++c) targets.names.push_back(fmt::format("name{}", c));
  return targets;
}

inline TargetSet class_targets(std::span<const int> labels, Index classes) {
  TargetSet targets = named_targets(TargetKind::classes, classes);
  for (const int label : labels) targets.labels.push_back({label});
  return targets;
}

inline TargetSet random_label_sets(Index samples, Index names, Random& random) {
  TargetSet targets = named_targets(TargetKind::label_sets, names);
  targets.labels.resize(samples);
  for (std::vector<int>& own : targets.labels) {
    for (int label = 0; label < names; ++label) {
      if (random.below(2) == 1) own.push_back(label);
    }
  }
  return targets;
}

}  // namespace taskdict
