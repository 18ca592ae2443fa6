#include "report/atom_examples.hpp"

#include <fmt/format.h>

#include "backend/cpu/cpu_backend.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

std::string sample_caption(const TargetSet& targets, Index row) {
  if (targets.kind == TargetKind::scores)
    return fmt::format("row {}: {}", row, targets.scores[row]);
  std::vector<std::string> names;
  for (const int label : targets.labels[row]) names.push_back(targets.names[label]);
  return fmt::format("row {}: {}", row,
                     names.empty() ? "no label" : fmt::to_string(fmt::join(names, ", ")));
}

}  // namespace

// By angle: an atom is far shorter than a sample, so the nearest by distance would be the same few
// short samples for every atom.
report::Table nearest_samples(const BinaryModel& model, const FeatureSet& set,
                              std::span<const Index> rows) {
  const Index shown = std::min<Index>(5, std::ssize(rows));
  Matrix<float> samples = preprocess(*make_cpu_backend(), model.preprocessor,
                                     model.options.preprocess, set.features.select_rows(rows));
  for (Index i = 0; i < samples.rows(); ++i) scale_to_unit_norm(samples.row(i));
  const Matrix<float> alignments =
      product_of(model.encoder.dictionary.atoms, samples, {.b = Transpose::yes});

  report::Table table{"The samples nearest to each atom",
                      "Test samples of the first split, by their angle to the atom after "
                      "preprocessing. Rows of the features count from 0.",
                      {"Atom"},
                      {}};
  for (Index place = 1; place <= shown; ++place) table.columns.push_back(std::to_string(place));
  for (Index k = 0; k < alignments.rows(); ++k) {
    std::vector<Index> order = numbers_between(0, samples.rows());
    std::ranges::partial_sort(order, order.begin() + shown, {},
                              [&](Index i) { return std::pair(-alignments(k, i), i); });
    report::Table::Row& row = table.rows.emplace_back();
    row.cells.emplace_back(std::to_string(k));
    for (const Index i : std::span(order).first(shown)) {
      row.cells.emplace_back(sample_caption(set.targets, rows[i]));
    }
  }
  return table;
}

}  // namespace taskdict
