// What a report shows of a classifier, from its predictions for the test samples.
#pragma once

#include "learn/classifier/model.hpp"
#include "report/document.hpp"

namespace taskdict {

/// Of classes. Titles end with the `method`.
report::Table confusion_matrix(const TargetSet& answers, const TargetSet& truth,
                               const std::string& method);

/// For a model of images: the atoms, by the label that each speaks for most.
report::ImageSheet atom_pictures(const ClassifierModel& model, const CsrMatrix& codes,
                                 const std::string& method);
/// For any other: the atoms that weigh most, and their largest entries.
report::Table atom_table(const ClassifierModel& model, const CsrMatrix& codes,
                         const std::string& method);

}  // namespace taskdict
