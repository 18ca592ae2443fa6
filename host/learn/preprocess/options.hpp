// The steps from features to what the binary dictionary is learnt on, in their order.
#pragma once

#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

enum class Normalisation {
  none,
  l1,
  l2,
  hellinger,    ///< Unit L1 norm, then the signed square root: for histograms.
  standardise,  ///< Each column to unit variance, and each block to the same total.
  automatic,    ///< `standardise` if the columns seem to be in different units, and else `none`.
};

enum class EmbeddingKind {
  polynomial,  ///< On products of the principal components, beside those components.
  kernel,      ///< On training samples as landmarks, which the model then holds.
};

/// Ridge regression onto the centred targets, which goes beyond the paper.
struct EmbeddingOptions {
  bool enabled = true;  ///< Without targets there is none in any case.
  EmbeddingKind kind = EmbeddingKind::polynomial;
  double ridge = 0;  ///< 0 chooses it by leave-one-out error.
  /// The strongest directions are whitened, with a ridge like `whitening_ridge`. 0 is off.
  double damping = 30;

  // Of the polynomial.
  Index terms = 0;  ///< Its products; 0 goes by the number of samples.
  double feature_share =
      0;             ///< Of the variance, beside the outputs; 0 chooses it on held-out classes.
  Index bits = 256;  ///< The most that will code the embedding; 0 for no bound.

  // Of the kernel.
  Index landmarks = 5000;  ///< With no more samples than this, the regression is exact.
  double bandwidth = 0;    ///< σ in 1 / (1 + ‖x − x′‖² / 2σ²); 0 chooses it by leave-one-out error.
  Index principal = 16;  ///< Principal directions of the features, beside the targets' directions,
  double principal_share = 0.02;  ///< with this share of the total variance.
};

struct PreprocessOptions {
  std::vector<Index> blocks;  ///< The widths of the feature types; empty for one block.
  Normalisation normalisation = Normalisation::automatic;
  Index components = 0;  ///< Kept by PCA; 0, or more than there are, keeps all.
  /// By (C + whitening_ridge · mean eigenvalue · I)^−½.
  bool whiten = false;
  double whitening_ridge = 3;
  EmbeddingOptions embedding;
};

constexpr bool scales_each_sample(Normalisation kind) {
  return kind == Normalisation::l1 || kind == Normalisation::l2 || kind == Normalisation::hellinger;
}

inline bool has_principal(const EmbeddingOptions& options) {
  return options.principal > 0 && options.principal_share > 0;
}

}  // namespace taskdict
