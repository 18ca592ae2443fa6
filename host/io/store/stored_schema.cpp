#include "io/store/stored_schema.hpp"

namespace taskdict {

const Names<TargetKind>& target_kind_names() {
  static const Names<TargetKind> names = {{"nothing", TargetKind::none},
                                          {"classes", TargetKind::classes},
                                          {"label sets", TargetKind::label_sets},
                                          {"scores", TargetKind::scores}};
  return names;
}

TargetKind restore_target_kind(const StoredModel& stored) {
  TargetKind kind = TargetKind::none;
  KeyTable table;
  table.bind("predicts", kind, target_kind_names());
  table.set("predicts", stored.fact<std::string>("predicts"));
  return kind;
}

void store_schema(const FeatureSchema& schema, StoredModel& stored) {
  if (schema.knows_headings) stored.facts.emplace_back("columns", schema.headings);
  if (schema.first_index) stored.facts.emplace_back("first_index", *schema.first_index);
  if (schema.score_origin != 0) stored.facts.emplace_back("score_origin", schema.score_origin);
  if (schema.origin.empty()) return;
  Matrix<float>& halves = stored.arrays["origin"] = {2, schema.dimension};
  for (Index j = 0; j < schema.dimension; ++j) {
    halves(0, j) = static_cast<float>(schema.origin[j]);
    halves(1, j) = static_cast<float>(schema.origin[j] - halves(0, j));
  }
}

FeatureSchema restore_schema(const StoredModel& stored, Index dimension) {
  FeatureSchema schema = {.dimension = dimension, .knows_headings = stored.has_fact("columns")};
  if (schema.knows_headings) schema.headings = stored.fact<Words>("columns");
  if (!schema.headings.empty() && std::ssize(schema.headings) != dimension)
    throw input_error("it is damaged: its columns do not fit the rest");
  if (stored.has_fact("first_index"))
    schema.first_index = stored.fact<Index>("first_index") == 0 ? 0 : 1;
  if (stored.has_fact("score_origin")) schema.score_origin = stored.fact<double>("score_origin");
  if (!stored.arrays.contains("origin")) return schema;
  const Matrix<float>& halves = stored.array("origin", 2, dimension);
  for (Index j = 0; j < dimension; ++j)
    schema.origin.push_back(double{halves(0, j)} + halves(1, j));
  return schema;
}

}  // namespace taskdict
