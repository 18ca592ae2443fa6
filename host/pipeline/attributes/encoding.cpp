#include "pipeline/attributes/encoding.hpp"

#include "io/array/matrix_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

Matrix<float> read_feature_rows(const std::string& source, Index dimension,
                                const std::string& model, const Run& run) {
  if (is_mesh_file(source) && extension_of(source) != ".mat")
    throw input_error("{}: is a mesh, but {} takes rows of features", source, model);
  Array<float> stored = read_array<float>(source);
  const bool is_libsvm = stored.is_libsvm();
  Matrix<float> features = rows_as_given(std::move(stored), dimension, source, run);
  if (features.cols() == dimension) return features;
  if (is_libsvm || features.rows() != dimension) {
    throw input_error("{} is {} x {}, but {} takes rows of {} features", source, features.rows(),
                      features.cols(), model, dimension);
  }
  run.note("{}: taking its {} column(s) as the samples, since the model takes {} features", source,
           features.cols(), dimension);
  return features.transposed();
}

}  // namespace

Matrix<float> rows_as_given(Array<float> stored, Index dimension, const std::string& source,
                            const Run& run) {
  if (!stored.hollow_lines.empty()) {
    run.warn("{}: {} row(s) of empty cells get no row in the output; the first is line {}", source,
             stored.hollow_lines.size(), stored.hollow_lines.front());
  }
  const Matrix<float>& narrow = stored.numbers;
  if (!stored.is_libsvm() || narrow.cols() >= dimension) return std::move(stored.numbers);
  run.note(
      "{}: stores {} of the {} features, so the last are taken as zeros; its indices count from 1 "
      "unless one is 0",
      source, narrow.cols(), dimension);
  return side_by_side(narrow, Matrix<float>(narrow.rows(), dimension - narrow.cols()));
}

Path feature_file(const Path& source) {
  std::error_code error;
  return is_directory(source, error) ? source / FeatureFiles().features : source;
}

Bits encode_rows(const BinaryModel& model, MatrixView<float> features, const Run& run) {
  return features.rows == 0 ? Bits(0, model.bits()) : encode_features(run.backend, model, features);
}

Bits encode_files(const BinaryModel& model, const std::string& name,
                  std::span<const std::string> sources, const Run& run) {
  Matrix<Word> words(0, words_for(model.bits()));
  for (const std::string& source : sources) {
    const Matrix<float> rows =
        read_feature_rows(feature_file(source), model.dimension(), name, run);
    const Bits codes = with_error_context(source, [&] { return encode_rows(model, rows, run); });
    words = stacked(words, codes.words());
  }
  return {std::move(words), model.bits()};
}

void require_predictor(const BinaryModel& model, const std::string& name) {
  if (model.predictor.kind != TargetKind::none) return;
  throw input_error(
      "{}: was trained without labels, scores or classifier.clusters, so it predicts nothing",
      name);
}

}  // namespace taskdict
