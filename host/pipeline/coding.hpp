// Sparse codes of any signals.
#pragma once

#include "io/array/open_matrix.hpp"
#include "learn/classifier/model.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

struct SparseModel {
  MatrixView<float> dictionary;  ///< v × q
  CodingOptions options;
  /// Of a shape model, which are applied to each signal; or empty.
  MatrixView<float> filters = {};
  /// If it is not null, the inputs are its features, and it makes signals of them.
  const ClassifierModel* classifier = nullptr;
  FeatureSchema schema = {};  ///< What is known of the inputs' columns.

  /// The entries of the signals that it takes.
  Index dimension() const { return filters.size() > 0 ? filters.rows : dictionary.cols; }
};

/// What `code` takes as a dictionary: a matrix, or any model but one of attributes.
struct DictionaryFile {
  explicit DictionaryFile(const std::string& source);

  SparseModel model() const {
    return {dictionary, options, filters, classifier ? &*classifier : nullptr, schema};
  }

  Matrix<float> dictionary;
  CodingOptions options;
  Matrix<float> filters;
  std::optional<ClassifierModel> classifier;
  FeatureSchema schema;
};

/// A model that is prepared on a back end. Its arrays and the back end must outlive this.
///
/// The calls throw InputError, which starts with `source`, if a code overflows. They warn if an
/// iterative solver stopped short.
class ModelCoder {
 public:
  ModelCoder(const SparseModel& model, Backend& backend)
      : model_(model), coder_(backend, model.dictionary, model.options) {}

  Matrix<float> dense_codes(ConstView signals, const std::string& source, const Run& run);
  CsrMatrix sparse_codes(ConstView signals, const std::string& source, const Run& run);

 private:
  SparseModel model_;
  HostCoder coder_;
};

struct CodingSummary {
  Index rows = 0;
  Index nonzeros = 0;
  double residual = 0;  ///< The worst miss of the optimality conditions.
  /// With the dictionary's preparation, and without files and that check.
  double solve_seconds = 0;
};

/// Writes the codes of the rows of these files or folders, a block at a time. A file whose name
/// ends in .npz gets a matrix of scipy.sparse, and any other a dense one. Messages call the model
/// `name`.
CodingSummary code_files(const SparseModel& model, const std::string& name,
                         std::span<const std::string> sources, const Output& output,
                         const Run& run);

}  // namespace taskdict
