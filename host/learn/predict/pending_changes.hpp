// The steps that a batch of samples has taken since the SVM's weights were last updated. Sample j
// adds zⱼΔⱼᵀ to W, and so (zᵢ · zⱼ)Δⱼ to the scores of each later sample i.
#pragma once

#include "taskdict/matrix.hpp"

namespace taskdict {

struct ClassAmount {
  int label;
  float amount;
};

class PendingChanges {
 public:
  PendingChanges(Index samples, Index classes) : changes_(samples, classes) {}

  /// Δ, with a row for each sample of the batch.
  const Matrix<float>& matrix() const { return changes_; }
  bool empty() const { return few_.empty() && full_rows_.empty(); }

  /// Sets Δⱼ, from distinct classes.
  void add(Index j, std::span<const ClassAmount> changes);
  /// scores += Σⱼ overlaps[j] · Δⱼ
  void correct(std::span<const float> overlaps, std::span<float> scores) const;

 private:
  struct Entry {
    int sample;
    ClassAmount change;
  };

  Matrix<float> changes_;
  std::vector<Entry> few_;  // Of the rows that are mostly 0.
  std::vector<Index> full_rows_;
};

}  // namespace taskdict
