// Retrieval scores of given vectors. A sample is relevant if it shares a label with the query.
#pragma once

#include "core/run.hpp"
#include "io/dataset/labels.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

/// Each of the last `queries` rows ranks the rows before those; or, with 0, each row all the
/// others. A copy of the query is no part of its ranking. Warns of queries that have nothing to
/// find, and throws InputError if none has. Messages call the labels `source`.
Retrieval evaluate_rows(MatrixView<double> vectors, const TargetSet& targets, Index queries,
                        Metric metric, const std::string& source, const Run& run);

/// Each row of a matrix file queries the others. `labels` is a file or a folder of shapes.
/// Rows that have names meet their labels by those. The distance is by default the one that
/// `encode` stated, or else L1.
Retrieval evaluate_file(const std::string& vectors, const std::string& labels, LabelCase label_case,
                        std::optional<Metric> asked, const Run& run);

}  // namespace taskdict
