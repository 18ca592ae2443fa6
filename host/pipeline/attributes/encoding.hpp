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

/// That file, conformed to the schema of the model `name`.
OpenMatrix open_features(const std::string& source, const FeatureSchema& schema,
                         const std::string& name, const Run& run);

/// `features` conforms to the model's schema. The rows' search vectors are added to `vectors`.
Bits encode_rows(const BinaryModel& model, const OpenMatrix& features, const Run& run,
                 Matrix<float>* vectors = nullptr);

/// Gives `take` the codes of the rows of these files or folders, in order and a block at a time.
/// Returns the rows' names if the files name them all. Their search vectors are added to `vectors`.
Words encode_files(const BinaryModel& model, const std::string& name,
                   std::span<const std::string> sources, const Run& run,
                   const std::function<void(const Bits&)>& take, Matrix<float>* vectors = nullptr);

/// Writes them as a .npy file, with a byte for each bit or eight bits in a byte. Returns their
/// number.
Index write_codes(const BinaryModel& model, const std::string& name,
                  std::span<const std::string> sources, bool packed, const Output& output,
                  const Run& run);

/// Without either, a line for each row with its labels or its score.
struct PredictionFormat {
  bool probabilities = false;  ///< A table with a column for each label.
  Index atoms = 0;             ///< A table with so many of the largest shares in each answer.
};

/// Likewise a line for each row, with its labels or its score.
Index write_predictions(const BinaryModel& model, const std::string& name,
                        std::span<const std::string> sources, const PredictionFormat& format,
                        const Output& output, const Run& run);

// The text that `predict` writes, for any model.

std::string score_text(float score, double origin);
/// A line for each sample, with its labels or its score.
std::string answer_lines(const TargetSet& answers, double score_origin);
/// The first line of a CSV table of probabilities, and the others.
std::string probability_heading(const Words& names);
std::string probability_lines(const Matrix<float>& probabilities);

/// Throws InputError unless the model predicts something.
void require_predictor(const BinaryModel& model, const std::string& name);

/// Likewise unless it has probabilities.
void require_probabilities(const BinaryModel& model, const std::string& name);

}  // namespace taskdict
