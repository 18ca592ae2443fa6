// The commands that rank.
#include "cli/commands.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/text.hpp"
#include "pipeline/config/shape_protocol.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/evaluation.hpp"
#include "pipeline/search/indexing.hpp"
#include "report/matches_page.hpp"
#include "report/text.hpp"

namespace taskdict::commands {
namespace {

std::string names_note(std::string_view what, const Words& names) {
  return names.empty() ? "" : fmt::format("{} ({}): {}\n", what, names.size(), short_list(names));
}

Json label_json(const std::string& label) {
  return label.empty() ? Json() : Json(label);
}

Json matches_json(const Entries& queries, const MappedIndex& held,
                  const Neighbours<double>& nearest, std::optional<Metric> metric) {
  Json results = Json::array();
  for (Index q = 0; q < queries.size(); ++q) {
    Json matches = Json::array();
    for (Index j = 0; j < nearest.rows.cols(); ++j) {
      const Index i = nearest.rows(q, j);
      const double distance = nearest.distances(q, j);
      Json& match = matches.emplace_back(Json::object());
      match["name"] = held.name(i);
      match["label"] = label_json(held.label(i));
      match["id"] = i;
      match["distance"] = metric == Metric::hamming ? Json(std::lround(distance)) : Json(distance);
    }
    Json& result = results.emplace_back(Json::object());
    result["query"] = queries.names[q];
    result["label"] = label_json(queries.labels[q]);
    result["matches"] = std::move(matches);
  }
  return results;
}

std::string entry_caption(const std::string& name, const std::string& label) {
  return report::printable(label.empty() ? name : fmt::format("{} ({})", name, label));
}

std::string matches_text(const Entries& queries, const MappedIndex& held,
                         const Neighbours<double>& nearest) {
  std::string text;
  for (Index q = 0; q < queries.size(); ++q) {
    text += fmt::format("{}{}\n", q == 0 ? "" : "\n",
                        entry_caption(queries.names[q], queries.labels[q]));
    for (Index j = 0; j < nearest.rows.cols(); ++j) {
      text +=
          fmt::format("{:>5}  {:<11.6g} {}\n", j + 1, nearest.distances(q, j),
                      entry_caption(held.name(nearest.rows(q, j)), held.label(nearest.rows(q, j))));
    }
  }
  return text;
}

}  // namespace

Outcome index(const Arguments& arguments, const Run& run) {
  // Whatever comes first and is neither a folder nor a shape is the model.
  const Path first = arguments.inputs.front();
  const bool has_model = !is_directory(first) && (!is_shape_file(first) || is_model_file(first));
  const Words paths(arguments.inputs.begin() + (has_model ? 1 : 0), arguments.inputs.end());
  if (paths.empty())
    throw input_error("{}: is no folder or shape; if it is a model, name what to index after it",
                      first.string());
  const auto [entries, merger, skipped] = build_index(
      has_model ? first : Path(), {paths, arguments.names, arguments.reading, arguments.vectors},
      arguments.out, arguments.add, run);
  return {{{"out", arguments.out.path},
           {"entries", entries.size()},
           {"added", merger.added},
           {"repeated", merger.repeated},
           {"replaced", merger.replaced},
           {"relabelled", merger.relabelled},
           {"bits", entries.codes.cols()},
           {"columns", entries.vectors.cols()},
           {"device", run.backend.name()},
           {"skipped", skipped}},
          fmt::format("{}{}{}{}Added {} to {}, which now holds {}\n", left_out_note(skipped),
                      names_note("Already there", merger.repeated),
                      names_note("Replaced", merger.replaced),
                      names_note("Relabelled", merger.relabelled), merger.added, arguments.out.path,
                      entries.size())};
}

Outcome query(const Arguments& arguments, const Run& run) {
  const MappedIndex searched(arguments.model);
  const Output& page = arguments.out;
  if (!page.path.empty()) {
    check_output(page.path, page.overwrite);
    if (model_in(searched.model(), arguments.model).task != Task::shapes)
      throw input_error("{}: holds rows of features, and --report draws shapes", arguments.model);
  }
  const auto [queries, nearest, metric, skipped, seconds] =
      query_index(searched, arguments.model, {arguments.inputs, arguments.names, arguments.reading},
                  arguments.query, run);

  if (!page.path.empty()) {
    write_output(page.path, report::matches_page(queries, searched, arguments.model, nearest),
                 page.overwrite);
    run.note("Wrote {}", page.path);
  }
  // The answer can be long, so only the form that will be printed is made.
  if (!arguments.json) return {{}, matches_text(queries, searched, nearest)};
  Outcome outcome;
  outcome.json = {{"index", arguments.model},
                  {"entries", searched.size()},
                  {"metric", metric ? name_of(*metric, metric_names()) : "asymmetric"},
                  {"rerank", arguments.query.rerank},
                  {"device", run.backend.name()},
                  {"search_seconds", seconds},
                  {"skipped", skipped}};
  outcome.json["results"] = matches_json(queries, searched, nearest, metric);
  return outcome;
}

Outcome duplicates(const Arguments& arguments, const Run& /*run*/) {
  const MappedIndex index(arguments.model);
  const auto [groups, distance] = find_duplicates(index, arguments.model, arguments.distance);
  Outcome outcome;
  outcome.json = {{"index", arguments.model},
                  {"entries", index.size()},
                  {"distance", distance},
                  {"groups", Json::array()}};
  for (const std::vector<Index>& group : groups) {
    Json& names = outcome.json["groups"].emplace_back(Json::array());
    for (const Index entry : group) {
      names.push_back(index.name(entry));
      outcome.text += entry_caption(index.name(entry), index.label(entry)) + "\n";
    }
    outcome.text += "\n";
  }
  outcome.text += fmt::format("{} group(s) among {} entries, within a distance of {}\n",
                              groups.size(), index.size(), distance);
  return outcome;
}

Outcome evaluate(const Arguments& arguments, const Run& run) {
  LabelCase label_case = LabelCase::refuse;
  KeyTable keys;
  bind_label_case(keys, label_case);
  for (const std::string& assignment : arguments.assignments) apply_assignment(keys, assignment);
  const Retrieval found =
      evaluate_file(arguments.input, arguments.labels, label_case, arguments.metric, run);
  Outcome outcome;
  for (const auto& [name, measure] : retrieval_measures) {
    outcome.json[std::string(name)] = found.scores.*measure;
    outcome.text += fmt::format("{:<12} {:.4f}\n", name, found.scores.*measure);
  }
  outcome.json["queries"] = found.queries;
  outcome.text += fmt::format("{:<12} {}\n", "queries", found.queries);
  return outcome;
}

}  // namespace taskdict::commands
