// Binary attributes from a dictionary that finds its own size (Feng et al. 2014).
#pragma once

#include "taskdict/model.hpp"

namespace taskdict::v1 {

class TASKDICT_API AttributeModel : public Model {
 public:
  /// The usual config is "attributes". Files that keys name are relative to the working folder.
  static AttributeModel fit(const Features& features, const Targets& targets,
                            const Config& config = {}, const Context& context = {});
  /// Also gives the bits of the rows, each computed as if its own target were unknown. Fit any
  /// later step to these: those of `encode` would carry the targets.
  static std::pair<AttributeModel, Matrix<std::uint8_t>> fit_encode(const Features& features,
                                                                    const Targets& targets,
                                                                    const Config& config = {},
                                                                    const Context& context = {});
  static AttributeModel load(const std::filesystem::path& file);
  static AttributeModel from_bytes(const std::string& bytes);

  /// The bits of each row, as 0 and 1.
  Matrix<std::uint8_t> encode(const Features& features, const Context& context = {}) const;
  /// Targets of the kind that it was fitted to. Label sets that all had one label count as
  /// `Labels`, and so do clusters, which are "cluster0" and so on.
  Targets predict(const Features& features, const Context& context = {}) const;
  /// The probability of each of the `outcomes`, in their order, for each row. Those of classes sum
  /// to
  /// 1. Scores and clusters have none.
  Matrix<float> probabilities(const Features& features, const Context& context = {}) const;
  /// All that it can predict: every label once, as `Labels` or as one of `LabelSets`; `Scores` with
  /// no entries; or nothing.
  Targets outcomes() const;
  /// The names of its features; empty if they had none.
  Labels columns() const;

  /// What the labels were before they became text, for a binding to store with the model.
  std::string label_type() const;
  AttributeModel with_label_type(const std::string& type) const;

 private:
  using Model::Model;
};

}  // namespace taskdict::v1
