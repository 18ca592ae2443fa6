#include "pipeline/search/query.hpp"
#include <map>
#include "core/disjoint_sets.hpp"
#include "core/stopwatch.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "learn/attributes/model.hpp"
#include "learn/shapes/model.hpp"
#include "search/packing.hpp"

namespace taskdict {
namespace {

// What ranks the codes, unless all the real vectors are ranked; and what ranks those, if anything.
struct SearchPlan {
  enum class Codes { unused, hamming, asymmetric } codes = Codes::unused;
  std::optional<Metric> vectors;
};

SearchPlan plan_search(const QueryOptions& options, const StoredModel& stored,
                       const MappedIndex& index, const std::string& name) {
  using enum SearchPlan::Codes;
  const bool reranks = options.rerank > 0;
  const bool of_rows = stored.task == Task::attributes;
  const bool asks_real = options.metric && options.metric != Metric::hamming;
  if (options.asymmetric && !of_rows)
    throw input_error("{}: holds shapes, and --metric asymmetric is for rows of features", name);
  if (index.bits() == 0 && (reranks || options.metric == Metric::hamming)) {
    throw input_error("{}: has no bits, which {} needs; train its model with --set hash.bits=64",
                      name, reranks ? "--rerank" : "--metric hamming");
  }
  if (index.columns() == 0 && (reranks || asks_real)) {
    throw input_error(
        "{}: holds only bits, and {} needs real vectors; build it again with --vectors", name,
        reranks ? "--rerank" : "this --metric");
  }
  if (reranks && options.metric && !asks_real)
    throw input_error("--rerank ranks by the real vectors, so --metric cannot be hamming");
  if (reranks && options.rerank < options.matches)
    throw input_error("--rerank ({}) must be at least -k ({})", options.rerank, options.matches);

  if (options.metric == Metric::hamming) return {hamming, {}};
  const auto by_codes = options.asymmetric || index.has_scales() ? asymmetric : hamming;
  if (index.bits() > 0 && !reranks && !asks_real) return {by_codes, {}};
  const Metric own = of_rows ? Metric::l2 : to_bag_model(stored, name).distance();
  return {reranks ? by_codes : unused, options.metric.value_or(own)};
}

Neighbours<double> find_codes(const Entries& queries, const MappedIndex& index,
                              const std::optional<BinaryDictionary>& dictionary, Index count,
                              Backend& backend) {
  if (!dictionary) {
    Neighbours<float> found =
        nearest_codes(backend, packed_bytes(queries.codes), index.codes(), count);
    return {std::move(found.rows), found.distances.cast<double>()};
  }
  // Version 1 kept no scales.
  const std::vector<float> computed =
      index.has_scales()
          ? std::vector<float>()
          : reconstruction_scales(*dictionary, from_packed_bytes(index.codes(), index.bits()));
  return nearest_reconstructions(backend, *dictionary, queries.vectors, index.codes(),
                                 index.has_scales() ? index.scales() : computed, count);
}

}  // namespace

QueryAnswers query_index(const MappedIndex& index, const std::string& name,
                         const SearchInputs& inputs, const QueryOptions& options, const Run& run) {
  const StoredModel stored = model_in(index.model(), name);
  const SearchPlan plan = plan_search(options, stored, index, name);
  std::optional<BinaryDictionary> dictionary;
  if (plan.codes == SearchPlan::Codes::asymmetric)
    dictionary = to_binary_model(stored, name).encoder.dictionary;
  SearchInputs wanted = inputs;
  wanted.keeps_vectors = dictionary || plan.vectors;
  auto [queries, skipped] = encode_inputs(stored, name, wanted, run);
  if (queries.codes.cols() != index.bits() ||
      (plan.vectors && queries.vectors.cols() != index.columns()))
    throw input_error("{}: it is damaged: its entries do not fit its model", name);

  const Stopwatch stopwatch;
  Neighbours<double> nearest;
  if (plan.codes != SearchPlan::Codes::unused)
    nearest = find_codes(queries, index, dictionary, std::max(options.matches, options.rerank),
                         run.backend);
  if (plan.vectors) {
    nearest = options.rerank > 0 ? rerank(queries.vectors, index.vectors(nearest.rows.values()),
                                          nearest.rows, *plan.vectors, options.matches)
                                 : nearest_vectors(queries.vectors, index.vectors(), *plan.vectors,
                                                   options.matches);
  }
  const std::optional<Metric> metric = plan.vectors || dictionary ? plan.vectors : Metric::hamming;
  return {std::move(queries), std::move(nearest), metric, std::move(skipped), stopwatch.seconds()};
}

Duplicates find_duplicates(const MappedIndex& index, const std::string& name,
                           std::optional<double> distance) {
  if (index.columns() == 0)
    throw input_error(
        "{}: holds only bits, which different rows often share; build it again with --vectors",
        name);
  const StoredModel stored = model_in(index.model(), name);
  const std::optional<BagModel> model =
      stored.task == Task::shapes ? std::optional(to_bag_model(stored, name)) : std::nullopt;
  // Two samplings of one surface give second moments that differ by so much. Other models have
  // learnt to bring different shapes close, and only the same numbers are taken for the same shape.
  const bool is_plain = model && model->metric.share_of({ViewKind::points}) == 1 &&
                        model->metric.projection.rows() == 0;
  Duplicates found = {{}, distance.value_or(is_plain ? 0.12 : 1e-3)};

  // A few neighbours of each are enough to connect a group.
  constexpr Index neighbours = 8;
  const ConstView vectors = index.vectors();
  const Neighbours<double> nearest =
      nearest_vectors(vectors, vectors, model ? model->distance() : Metric::l2, neighbours);
  DisjointSets sets(index.size());
  for (int i = 0; i < index.size(); ++i) {
    for (Index k = 0; k < nearest.rows.cols() && nearest.distances(i, k) <= found.distance; ++k)
      sets.join(i, static_cast<int>(nearest.rows(i, k)));
  }
  std::map<int, std::vector<Index>> groups;
  for (int i = 0; i < index.size(); ++i) groups[sets.root(i)].push_back(i);
  for (auto& [first, members] : groups) {
    if (members.size() > 1) found.groups.push_back(std::move(members));
  }
  return found;
}

}  // namespace taskdict
