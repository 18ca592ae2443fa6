// A dictionary that is learnt for classes, label sets or scores (Mairal, Bach and Ponce 2012).
#pragma once

#include <optional>

#include "taskdict/model.hpp"

namespace taskdict::v1 {

class TASKDICT_API TaskDrivenModel : public Model {
 public:
  /// The usual config is "classifier". `unlabelled` rows help the dictionary's unsupervised start.
  static TaskDrivenModel fit(const Features& features, const Targets& targets,
                             const Config& config = {}, const Context& context = {},
                             const std::optional<Features>& unlabelled = {});
  static TaskDrivenModel load(const std::filesystem::path& file);
  static TaskDrivenModel from_bytes(const std::string& bytes);

  /// The sparse code of each row.
  Matrix<float> encode(const Features& features, const Context& context = {}) const;
  /// Targets of the kind that it was fitted to. Label sets that all had one label count as
  /// `Labels`.
  Targets predict(const Features& features, const Context& context = {}) const;
  /// Of each of the `outcomes`, in their order, for each row. Scores have none.
  Matrix<float> probabilities(const Features& features, const Context& context = {}) const;
  /// For each row, the share of each atom in its answer, and last that of the linear part. Their
  /// magnitudes sum to 1, and those that speak against the answer are negative. They are for the
  /// `label`, or else for the likeliest one or the score.
  Matrix<float> shares(const Features& features, const std::optional<std::string>& label = {},
                       const Context& context = {}) const;

  /// These are as those of `AttributeModel`.
  Targets outcomes() const;
  Labels columns() const;
  std::string label_type() const;
  TaskDrivenModel with_label_type(const std::string& type) const;

 private:
  using Model::Model;
};

}  // namespace taskdict::v1
