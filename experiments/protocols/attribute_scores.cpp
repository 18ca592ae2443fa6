#include "protocols/attribute_scores.hpp"

#include <cmath>

#include "core/error.hpp"
#include "learn/predict/agreement.hpp"
#include "linalg/algebra.hpp"
#include "search/packing.hpp"

namespace taskdict {
namespace {

EncodedSet encoded_rows(const Representation& representation, const FeatureSet& set,
                        std::span<const Index> rows) {
  if (rows.empty()) return {};
  return {representation.encode(set.features.select_rows(rows)), set.targets.select(rows)};
}

// Among the test samples of the known classes, among those of the unseen ones, and from those to
// all. Neither a query nor a copy of it is a match.
void add_transfer_scores(const Representation& method, const FeatureSet& set,
                         const FeatureSplit& split, const Encoded& known, const Encoded& unseen,
                         std::vector<Score>& scores) {
  const auto joined = [](const auto& first, const auto& second) {
    return first.cols() == 0 ? first : stacked(first, second);
  };
  const Encoded both = {{joined(unseen.bits.words(), known.bits.words()), known.bits.cols()},
                        joined(unseen.values, known.values)};
  std::vector<Index> all = split.novel.test;
  all.insert(all.end(), split.known.test.begin(), split.known.test.end());
  const auto first_copy = [&](Index row) {
    return set.first_copies.empty() ? row : set.first_copies[row];
  };

  const auto add = [&](const char* metric, const Encoded& queries, std::span<const Index> asking,
                       const Encoded& database, std::span<const Index> rows) {
    const DistancesFrom compare =
        method.compare ? method.compare(queries, database) : [&](Index query) {
          std::vector<int> counts(rows.size());
          hamming_distances(queries.bits.words().row(query), database.bits.words(), counts.data());
          return std::vector<float>(counts.begin(), counts.end());
        };
    const auto without_copies = [&](Index query) {
      std::vector<float> distances = compare(query);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (first_copy(rows[i]) == first_copy(asking[query])) distances[i] = NAN;
      }
      return distances;
    };
    const Retrieval found =
        distance_retrieval(without_copies, set.targets.select(asking), set.targets.select(rows), 1);
    if (found.queries > 0) scores.push_back({"", metric, found.scores.map});
  };
  add("known_map", known, split.known.test, known, split.known.test);
  add("unseen_map", unseen, split.novel.test, unseen, split.novel.test);
  add("mixed_map", unseen, split.novel.test, both, all);
}

// Held-out samples are classified, and query the codes of the training samples.
struct HeldOutScorer {
  const Representation& method;
  const Classifier& classifier;
  bool gives_clusters;
  const Bits& database;
  const TargetSet& database_targets;
  Index shared_labels;

  Retrieval add(const std::string& part, const EncodedSet& held_out,
                std::vector<Score>& scores) const {
    const auto& [samples, truth] = held_out;
    if (truth.kind == TargetKind::none) return {};
    const Index first = std::ssize(scores);
    for (const auto& [metric, value] :
         score_predictions(classifier(samples), truth, gives_clusters))
      scores.push_back({part, metric, value});
    if (truth.kind == TargetKind::scores || database.cols() == 0) return {};

    Retrieval found = method.compare ? distance_retrieval(method.compare(samples, {database, {}}),
                                                          truth, database_targets, shared_labels)
                                     : hamming_retrieval(samples.bits, truth, database,
                                                         database_targets, shared_labels);
    if (found.queries == 0) {
      throw input_error(
          "no held-out sample shares retrieval.shared_labels = {} labels with a training sample",
          shared_labels);
    }
    // Retrieval is the headline where samples have no single class.
    scores.insert(truth.kind == TargetKind::classes ? scores.end() : scores.begin() + first,
                  {part, "map", found.scores.map});
    return found;
  }
};

}  // namespace

DistancesFrom table_distances(std::function<Matrix<float>(Index query)> tables, const Bits& codes,
                              std::vector<float> scales) {
  return [tables = std::move(tables), bytes = packed_bytes(codes).transposed(),
          scales = std::move(scales)](Index query) {
    const Matrix<float> own = tables(query);
    std::vector<float> distances(bytes.cols());
    for (Index j = 0; j < bytes.rows(); ++j) {
      const float* table = own.view().row(j);
      const std::uint8_t* column = bytes.view().row(j);
      for (std::size_t i = 0; i < distances.size(); ++i) distances[i] += table[column[i]];
    }
    for (std::size_t i = 0; i < scales.size(); ++i) distances[i] *= scales[i];
    return distances;
  };
}

DistancesFrom weighted_distances(Matrix<float> weights, const Bits& codes,
                                 std::vector<float> scales) {
  const auto tables = [weights = std::move(weights)](Index query) {
    const Index bits = weights.cols() - 1;
    Matrix<float> sums(block_count(bits, 8), 256);
    sums(0, 0) = -weights(query, bits);
    for (Index k = 0; k < bits; ++k) {
      float* table = sums.view().row(k / 8);
      const Index half = Index{1} << k % 8;
      for (Index e = 0; e < half; ++e) table[half + e] = table[e] - weights(query, k);
    }
    return sums;
  };
  return table_distances(tables, codes, std::move(scales));
}

std::vector<std::pair<std::string, double>> score_predictions(const TargetSet& predicted,
                                                              const TargetSet& truth,
                                                              bool are_clusters) {
  if (are_clusters) return {{"clustering_accuracy", matched_accuracy(predicted, truth)}};
  if (truth.kind == TargetKind::classes) return {{"accuracy", accuracy(predicted, truth)}};
  if (truth.kind == TargetKind::label_sets) return {{"f1", label_f1(predicted, truth)}};
  return {{"rmse", root_mean_square_error(predicted.scores, truth.scores)},
          {"rank_correlation", rank_correlation(predicted.scores, truth.scores)}};
}

Assessment assess(Representation representation, const FeatureSet& set, const FeatureSplit& split,
                  const JobConfig& config) {
  Assessment result{std::move(representation), {}, {}, {}};
  const Representation& method = result.representation;
  const TargetSet targets = set.targets.select(split.known.train);
  const HeldOutScorer scorer{method,
                             method.known,
                             config.attributes.predictor.clusters > 0,
                             method.training_codes,
                             targets,
                             config.feature_protocol.shared_labels};
  const EncodedSet test = encoded_rows(method, set, split.known.test);
  result.retrieval = scorer.add("", test, result.scores);
  scorer.add("validation", encoded_rows(method, set, split.known.validation), result.scores);
  if (const Index bits = method.training_codes.cols(); bits > 0)
    result.scores.push_back({"", "atoms", static_cast<double>(bits)});
  if (split.novel.test.empty()) return result;

  result.novel_test = encoded_rows(method, set, split.novel.test);
  const auto& [samples, truth] = result.novel_test;
  add_transfer_scores(method, set, split, test.samples, samples, result.scores);
  const Index classes = std::ssize(truth.without_unused_names().names);
  result.novel_clustering =
      matched_accuracy(method.refit({samples, {}}, {}, classes)(samples), truth);
  return result;
}

std::vector<Score> score_novel_classes(const Assessment& assessment, const FeatureSet& set,
                                       const Split& novel, const JobConfig& config) {
  if (novel.test.empty()) return {};
  std::vector<Score> scores;
  if (novel.train.empty()) {
    scores.push_back({"novel", "accuracy", assessment.novel_clustering});
  } else {
    const Representation& method = assessment.representation;
    const EncodedSet training = encoded_rows(method, set, novel.train);
    const EncodedSet validation = encoded_rows(method, set, novel.validation);
    const Classifier classifier = method.refit(training, validation, 0);
    const HeldOutScorer scorer{method,
                               classifier,
                               false,
                               training.samples.bits,
                               training.targets,
                               config.feature_protocol.shared_labels};
    scorer.add("novel", assessment.novel_test, scores);
    scorer.add("novel validation", validation, scores);
  }
  scores.push_back({"novel", "clustering_accuracy", assessment.novel_clustering});
  return scores;
}

}  // namespace taskdict
