#include "learn/attributes/keys.hpp"

#include "core/error.hpp"

namespace taskdict {
namespace {

constexpr Index atom_limit = 65'536;

void bind_preprocessing(KeyTable& settings, PreprocessOptions& options) {
  settings.bind("preprocess.blocks", options.blocks);
  settings.bind("preprocess.normalisation", options.normalisation,
                {{"auto", Normalisation::automatic},
                 {"none", Normalisation::none},
                 {"l1", Normalisation::l1},
                 {"l2", Normalisation::l2},
                 {"hellinger", Normalisation::hellinger},
                 {"standardise", Normalisation::standardise}});
  settings.bind("preprocess.components", options.components, 0);
  settings.bind("preprocess.whiten", options.whiten);
  settings.bind("preprocess.whitening_ridge", options.whitening_ridge, Interval());

  EmbeddingOptions& embedding = options.embedding;
  settings.bind("embedding.enabled", embedding.enabled);
  settings.bind("embedding.kind", embedding.kind,
                {{"polynomial", EmbeddingKind::polynomial}, {"kernel", EmbeddingKind::kernel}});
  settings.bind("embedding.terms", embedding.terms, 0, 30'000);
  settings.bind("embedding.feature_share", embedding.feature_share, {0, 0.99});
  settings.bind("embedding.landmarks", embedding.landmarks, 1, 30'000);
  settings.bind("embedding.bandwidth", embedding.bandwidth, Interval());
  settings.bind("embedding.ridge", embedding.ridge, Interval());
  settings.bind("embedding.damping", embedding.damping, Interval());
  settings.bind("embedding.principal", embedding.principal, 0);
  settings.bind("embedding.principal_share", embedding.principal_share, {0, 0.99});
}

void bind_relatedness(KeyTable& settings, RelatednessOptions& options) {
  settings.bind("relatedness.source", options.source,
                {{"labels", RelatednessSource::labels},
                 {"overlap", RelatednessSource::overlap},
                 {"hierarchy", RelatednessSource::hierarchy},
                 {"matrix", RelatednessSource::matrix},
                 {"neighbours", RelatednessSource::neighbours},
                 {"pairs", RelatednessSource::pairs}});
  settings.bind("relatedness.file", options.file);
  settings.bind("relatedness.nodes", options.nodes);
  settings.bind("relatedness.power", options.power, {0, 1000, true});
  settings.bind("relatedness.neighbours", options.neighbours, 1, 10'000);
}

}  // namespace

void bind_keys(KeyTable& settings, AttributeOptions& options) {
  bind_preprocessing(settings, options.preprocess);
  ObjectiveOptions& objective = options.objective;
  settings.bind("dictionary.min_atoms", objective.min_atoms, 1, atom_limit);
  settings.bind("dictionary.max_atoms", objective.max_atoms, 0, atom_limit);
  settings.bind("dictionary.passes", objective.passes, 1);
  settings.bind("objective.lambda", objective.lambda, {0, 1e9});
  settings.bind("objective.ridge", objective.ridge, {least_ridge, 1e3});
  settings.bind("objective.gamma", objective.gamma, {0, 1e6});
  settings.bind("objective.beta", objective.beta, {0, 1e6});
  bind_relatedness(settings, options.relatedness);
  settings.bind("classifier.kind", options.predictor.kind,
                {{"ridge", PredictorKind::ridge},
                 {"svm", PredictorKind::svm},
                 {"means", PredictorKind::means}});
  settings.bind("classifier.regularisation", options.predictor.regularisation, Interval());
  settings.bind("classifier.clusters", options.predictor.clusters, 0, 100'000);
}

void check_together(const AttributeOptions& options) {
  const ObjectiveOptions& objective = options.objective;
  if (objective.max_atoms > 0 && objective.min_atoms > objective.max_atoms) {
    throw input_error("dictionary.min_atoms ({}) must be at most dictionary.max_atoms ({})",
                      objective.min_atoms, objective.max_atoms);
  }
  if (objective.max_atoms == 0 && objective.lambda == 0) {
    throw input_error(
        "objective.lambda and dictionary.max_atoms are both 0, so nothing would stop the "
        "dictionary's growth");
  }
}

}  // namespace taskdict
