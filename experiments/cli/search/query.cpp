#include <fmt/format.h>

#include "cli/search/encoding.hpp"
#include "core/error.hpp"
#include "learn/shapes/model.hpp"
#include "report/text.hpp"
#include "search/nearest.hpp"

namespace taskdict::commands {
namespace {

/// The distance that the answer is ranked by. --rerank applies it to a short list.
Metric choose_metric(const Arguments& arguments, const StoredModel& stored, const Entries& held) {
  const std::string& name = arguments.model;
  const bool reranks = arguments.rerank > 0;
  const bool has_bits = held.codes.cols() > 0;
  const bool asks_real = arguments.ranking && arguments.ranking != Metric::hamming;
  if (!has_bits && (reranks || arguments.ranking == Metric::hamming)) {
    throw input_error("{}: has no bits, which {} needs; train its model with --set hash.bits=64",
                      name, reranks ? "--rerank" : "--metric hamming");
  }
  if (held.vectors.cols() == 0 && (reranks || asks_real)) {
    throw input_error("{}: holds only bits, and {} needs the real vectors of a shape model", name,
                      reranks ? "--rerank" : "this --metric");
  }
  if (reranks && arguments.ranking == Metric::hamming)
    throw input_error("--rerank ranks by the real vectors, so --metric cannot be hamming");
  if (reranks && arguments.rerank < arguments.matches) {
    throw input_error("--rerank ({}) must be at least -k ({})", arguments.rerank,
                      arguments.matches);
  }
  if (asks_real) return *arguments.ranking;
  return has_bits && !reranks ? Metric::hamming : to_bag_model(stored, name).options.loss.metric;
}

Neighbours<double> find_matches(const Entries& queries, const Entries& held, Metric metric,
                                const Arguments& arguments) {
  if (queries.codes.cols() != held.codes.cols() || queries.vectors.cols() != held.vectors.cols()) {
    throw input_error("{}: it is damaged: its entries do not fit its model", arguments.model);
  }
  const auto by_bits = [&](Index count) {
    return nearest_codes(queries.codes.words().view(), held.codes.words().view(), count);
  };
  if (metric == Metric::hamming) {
    NearestCodes nearest = by_bits(arguments.matches);
    return {std::move(nearest.rows), nearest.distances.cast<double>()};
  }
  if (arguments.rerank == 0) {
    return nearest_vectors(queries.vectors.view(), held.vectors.view(), metric, arguments.matches);
  }
  return rerank(queries.vectors.view(), held.vectors.view(), by_bits(arguments.rerank).rows, metric,
                arguments.matches);
}

Json label_json(const Entries& entries, Index i) {
  return entries.labels[i].empty() ? Json() : Json(entries.labels[i]);
}

Json matches_json(const Entries& queries, const Entries& held, const Neighbours<double>& nearest,
                  Metric metric) {
  Json results = Json::array();
  for (Index q = 0; q < queries.size(); ++q) {
    Json matches = Json::array();
    for (Index j = 0; j < nearest.rows.cols(); ++j) {
      const Index i = nearest.rows(q, j);
      const double distance = nearest.distances(q, j);
      Json& match = matches.emplace_back(Json::object());
      match["name"] = held.names[i];
      match["label"] = label_json(held, i);
      match["id"] = i;
      match["distance"] = metric == Metric::hamming ? Json(std::lround(distance)) : Json(distance);
    }
    Json& result = results.emplace_back(Json::object());
    result["query"] = queries.names[q];
    result["label"] = label_json(queries, q);
    result["matches"] = std::move(matches);
  }
  return results;
}

std::string entry_caption(const Entries& entries, Index i) {
  const std::string& label = entries.labels[i];
  return report::printable(label.empty() ? entries.names[i]
                                         : fmt::format("{} ({})", entries.names[i], label));
}

std::string matches_text(const Entries& queries, const Entries& held,
                         const Neighbours<double>& nearest) {
  std::string text;
  for (Index q = 0; q < queries.size(); ++q) {
    text += fmt::format("{}{}\n", q == 0 ? "" : "\n", entry_caption(queries, q));
    for (Index j = 0; j < nearest.rows.cols(); ++j) {
      text += fmt::format("{:>5}  {:<11.6g} {}\n", j + 1, nearest.distances(q, j),
                          entry_caption(held, nearest.rows(q, j)));
    }
  }
  return text;
}

}  // namespace

Outcome query(const Arguments& arguments, Console& console) {
  const SearchIndex searched = read_index(arguments.model);
  const Entries& held = searched.entries;
  const StoredModel stored = model_in(searched, arguments.model);
  const Metric metric = choose_metric(arguments, stored, held);
  const auto [queries, skipped, device] = encode_inputs(stored, arguments, console);

  const Stopwatch stopwatch;
  const Neighbours<double> nearest = find_matches(queries, held, metric, arguments);
  const double seconds = stopwatch.seconds();

  // The answer can be long, so only the form that will be printed is made.
  if (!arguments.json) return {{}, matches_text(queries, held, nearest)};
  Outcome outcome;
  outcome.json = {{"index", arguments.model},
                  {"entries", held.size()},
                  {"metric", name_of(metric, metric_names())},
                  {"rerank", arguments.rerank},
                  {"device", device},
                  {"search_seconds", seconds},
                  {"skipped", skipped}};
  outcome.json["results"] = matches_json(queries, held, nearest, metric);
  return outcome;
}

}  // namespace taskdict::commands
