#include "pipeline/attributes/encoding.hpp"
#include "core/error.hpp"
#include "io/array/headings.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

void conform_features(OpenMatrix& matrix, const FeatureSchema& schema, const std::string& name,
                      const Run& run) {
  if (const std::vector<Index>& hollow = matrix.notes().hollow_lines; !hollow.empty()) {
    run.warn("{}: {} row(s) of empty cells get no row in the output; the first is line {}",
             matrix.source(), hollow.size(), hollow.front());
  }
  conform(matrix, schema, name, run.monitor);
}

Path feature_file(const Path& source) {
  std::error_code error;
  return is_directory(source, error) ? source / FeatureFiles().features : source;
}

Bits encode_rows(const BinaryModel& model, const OpenMatrix& features, const Run& run,
                 Matrix<float>* vectors) {
  Matrix<float> storage;
  const ConstView rows = features.view(0, features.rows(), model.schema.origin, storage);
  if (rows.rows == 0) return {0, model.bits()};
  Matrix<float> own;
  Bits codes = with_error_context(features.source(), [&] {
    return encode_features(run.backend, model, rows, vectors != nullptr ? &own : nullptr);
  });
  if (vectors != nullptr) *vectors = vectors->rows() == 0 ? std::move(own) : stacked(*vectors, own);
  return codes;
}

EncodedRows encode_files(const BinaryModel& model, const std::string& name,
                         std::span<const std::string> sources, const Run& run,
                         Matrix<float>* vectors) {
  Matrix<Word> words(0, words_for(model.bits()));
  Words names;
  for (const std::string& source : sources) {
    if (is_mesh_file(source) && !may_hold_matrix(source))
      throw input_error("{}: is a mesh, but {} takes rows of features", source, name);
    OpenMatrix features(feature_file(source));
    conform_features(features, model.schema, name, run);
    words = stacked(words, encode_rows(model, features, run, vectors).words());
    const auto& columns = features.notes().row_names;
    if (!columns.empty()) names.insert(names.end(), columns.back().begin(), columns.back().end());
  }
  if (std::ssize(names) != words.rows()) names.clear();
  return {{std::move(words), model.bits()}, std::move(names)};
}

void require_predictor(const BinaryModel& model, const std::string& name) {
  if (model.predictor.kind != TargetKind::none) return;
  throw input_error(
      "{}: was trained without labels, scores or classifier.clusters, so it predicts nothing",
      name);
}

}  // namespace taskdict
