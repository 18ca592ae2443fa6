// The settings of the shape method. docs/config.md gives the key of each.
#pragma once

#include <algorithm>

#include "contract/options.hpp"
#include "geometry/options.hpp"
#include "search/metric.hpp"

namespace taskdict {

enum class Scaling {
  each,        ///< Every mesh gets the same area.
  collection,  ///< One factor for all, so that size can tell classes apart.
};

enum class ShapeMethod { vq, unsupervised, supervised };

constexpr Index most_shape_atoms = 16'384;

struct DictionaryOptions {
  ShapeMethod method = ShapeMethod::supervised;
  Index atoms = 32;        ///< v
  Index samples = 30'000;  ///< Descriptors that k-means and the unsupervised dictionary learn from.
  Index iterations = 50;   ///< Passes of either over those descriptors.
  /// σ of soft quantisation, in root-mean-square distances to the nearest centre; 0 is hard.
  double softness = 0;
};

enum class Pooling {
  mean,     ///< The area-weighted mean of the codes z.
  atan,     ///< The area-weighted mean of (2/π)·atan(z), scaled to unit L1 norm.
  moments,  ///< No codes: a root of the second moments of the whitened descriptors.
};

/// What multiplies each atom's entry of a bag, which is then scaled to unit L1 norm.
enum class Weighting {
  none,
  idf,     ///< Rare atoms count for more.
  learnt,  ///< With the supervised dictionary. The other methods then have no weights.
};

/// Learnt descriptors: x = yF / ‖yF‖ for the given descriptor y.
struct FilterOptions {
  bool learn = false;
  Index count = 0;  ///< The most columns of F; 0 for as many as y has entries.
  double rate = 0.003;
};

/// The fast encoder, which takes the place of the exact solver.
struct EncoderOptions {
  Index layers = 0;              ///< 0 learns none.
  Index imitation_steps = 3000;  ///< Towards the exact codes,
  Index steps = 200;             ///< and then on the triplets.
  double rate = 0.001;           ///< Of the latter.
};

/// ℓ = α·d₊ + (1 − α)·max(0, μ + d₊ − d₋)
struct LossOptions {
  double alpha = 0.5;
  double margin = 0.2;         ///< μ
  Metric metric = Metric::l1;  ///< Of d₊ and d₋, and so of all comparisons of the bags.
};

enum class Optimiser {
  adam,  ///< On every triplet of the batch that violates the margin.
  sgd,   ///< The paper's: on a few of them, with a decaying step and backtracking.
};

struct AdamOptions {
  Index steps = 200;
  double rate = 0.003;
};

struct SgdOptions {
  Index steps = 1000;
  double rate = 0.03;
  Index decay_after = 200;
  Index triplets = 20;

  /// The size of step t = 1, 2 …
  double rate_at(Index t) const {
    return rate * std::min(1.0, static_cast<double>(decay_after) / t);
  }
};

struct TrainingOptions {
  Optimiser optimiser = Optimiser::adam;
  Index shapes = 128;        ///< At most this many in a batch,
  Index vertices = 1500;     ///< with at most this many vertices of each; 0 takes them all.
  Index resample_every = 5;  ///< Steps on one batch. All but the first have a warm start.
  AdamOptions adam;
  SgdOptions sgd;
};

/// What the learnt metric may weigh beside the bag.
enum class ViewFamily {
  spectral,  ///< The second moments of heat and wave signatures, or of given descriptors.
  points,    ///< Those of point descriptors.
  upright,   ///< Heights along one of the file's axes.
  size,      ///< In the file's units.
};

/// The last stage of the supervised method.
struct MetricOptions {
  bool learn = false;
  std::vector<ViewFamily> views = {};

  bool offers(ViewFamily family) const { return std::ranges::count(views, family) > 0; }
};

struct ShapeOptions {
  Scaling scaling = Scaling::each;
  DescribeOptions describe;
  bool normalise_files = true;  ///< Scale descriptors that are read from files to unit norm.
  FilterOptions filters;
  DictionaryOptions dictionary;
  CodingOptions coding;
  Pooling pooling = Pooling::atan;
  Weighting weighting = Weighting::none;
  LossOptions loss;
  TrainingOptions training;
  EncoderOptions encoder;
  MetricOptions metric;
  Index hash_bits = 0;  ///< Of the binary codes that are learnt on the bags; 0 for none.
};

}  // namespace taskdict
