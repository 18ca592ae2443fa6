// From features to their bits and answers. Messages call the model `name`.
#pragma once

#include "learn/attributes/model.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

/// `conform`, which also warns of rows that were dropped for having only empty cells.
void conform_features(OpenMatrix& matrix, const FeatureSchema& schema, const std::string& name,
                      const Run& run);

/// The file itself, or a folder's features.npy.
Path feature_file(const Path& source);

/// `features` conforms to the model's schema. The rows' search vectors are added to `vectors`.
Bits encode_rows(const BinaryModel& model, const OpenMatrix& features, const Run& run,
                 Matrix<float>* vectors = nullptr);

struct EncodedRows {
  Bits codes;
  Words names;  ///< Empty unless the files name all their rows.
};

/// Of the rows of these files or folders, in order.
EncodedRows encode_files(const BinaryModel& model, const std::string& name,
                         std::span<const std::string> sources, const Run& run,
                         Matrix<float>* vectors = nullptr);

/// Throws InputError unless the model predicts something.
void require_predictor(const BinaryModel& model, const std::string& name);

}  // namespace taskdict
