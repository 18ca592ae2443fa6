#include "pipeline/shapes/vectors.hpp"
#include "core/error.hpp"
#include "io/dataset/feature_set.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/config/toml.hpp"

namespace taskdict {
namespace {

std::vector<ShapeRef> shapes_of_rows(Matrix<float> rows, const std::string& file,
                                     const TargetSet& targets, const Counts& blocks) {
  if (targets.kind != TargetKind::classes && targets.kind != TargetKind::none)
    throw input_error("{}: a shape must have one label", file);
  const auto held = std::make_shared<const Matrix<float>>(std::move(rows));
  std::vector<ShapeRef> shapes(held->rows());
  for (Index i = 0; i < held->rows(); ++i) {
    ShapeRef& shape = shapes[i];
    shape.path = fmt::format("{}#{}", file, i);
    shape.name = shape.path.filename();
    if (targets.kind == TargetKind::classes) shape.label = targets.joined_labels(i);
    shape.memory = DescriptorView{held->view().slice(i, 1), {}};
    shape.vectors = held;
    shape.blocks = blocks;
  }
  return shapes;
}

}  // namespace

bool has_vectors(const Path& folder, const ShapeProtocol& protocol) {
  std::error_code absent;
  return !protocol.features.empty() || exists(folder / FeatureFiles().features, absent);
}

std::vector<ShapeRef> list_labelled_vectors(const Path& folder, const ShapeProtocol& protocol,
                                            const Run& run) {
  FeatureFiles files = {.scores = "", .label_case = protocol.label_case, .columns = {"", false}};
  if (!protocol.labels.empty()) files.labels = protocol.labels;
  const Words sources =
      protocol.features.empty() ? Words{files.features} : split_list(protocol.features);
  FeatureSet all;
  Counts blocks;
  for (const std::string& source : sources) {
    files.features = source;
    FeatureSet set =
        read_feature_set(folder, files, alone(), nullptr, run.leads() ? run.monitor : no_monitor());
    blocks.push_back(set.features.cols());
    if (blocks.size() > 1 && set.targets.labels != all.targets.labels)
      throw input_error("data.features: {} lists the shapes in another order than {}", source,
                        sources.front());
    if (blocks.size() > 1) set.features = side_by_side(all.features, set.features);
    all = std::move(set);
  }
  return shapes_of_rows(std::move(all.features), folder / sources.at(0), all.targets, blocks);
}

std::vector<ShapeRef> list_vectors(const std::string& source, Index dimension, const Run& run) {
  std::error_code absent;
  const bool is_folder = is_directory(Path(source), absent);
  if (is_folder && exists(Path(source) / FeatureFiles().labels, absent))
    return list_labelled_vectors(source, {}, run);
  const Words files = is_folder                      ? Words{Path(source) / FeatureFiles().features}
                      : exists(Path(source), absent) ? Words{source}
                                                     : split_list(source);
  Matrix<float> rows;
  for (const std::string& file : files) {
    const Matrix<float> more = read_matrix<float>(file);
    if (rows.cols() > 0 && more.rows() != rows.rows())
      throw input_error("{} has {} rows, but {} has {}", file, more.rows(), files.front(),
                        rows.rows());
    rows = rows.cols() == 0 ? more : side_by_side(rows, more);
  }
  if (rows.cols() != dimension)
    throw input_error("{} is {} x {}, but the model takes a row of {} entries for each shape",
                      source, rows.rows(), rows.cols(), dimension);
  return shapes_of_rows(std::move(rows), files.at(0), {}, {});
}

}  // namespace taskdict
