#pragma once

#include "contract/options.hpp"
#include "core/key_table.hpp"
#include "learn/preprocess/options.hpp"

namespace taskdict {

/// Those that are 0 or empty are settled from the data, and a model holds what they became.
struct ClassifierOptions {
  Normalisation normalisation = Normalisation::automatic;  ///< Or `none`, or `standardise`.
  Counts image;        ///< The height, the width and perhaps the channels, which vary fastest.
  bool shift = false;  ///< Also learn from copies of each image that are moved by a pixel.

  Index atoms = 0;         ///< v
  Index start_epochs = 5;  ///< Of the unsupervised dictionary.
  /// A strong ridge spreads a code over similar atoms, which generalises better.
  CodingOptions coding = {.lambda = 0, .lambda2 = 0.3, .nonnegative = true};

  Index epochs = 20;
  Index batch = 256;        ///< The most samples in one, over all ranks.
  double rate = 0.01;       ///< Adam's step size for the atoms. 0 leaves them as they start.
  double head_rate = 0.03;  ///< And for the head.
  double smoothing = 0.1;   ///< The share of a label that is spread over all of them.
  bool linear = true;       ///< Whether the head also reads the features themselves.
};

void bind_keys(KeyTable& settings, ClassifierOptions& options);

}  // namespace taskdict
