// What the learners take, and what their models have in common.
#pragma once

#include <map>
#include <memory>
#include <variant>

#include "taskdict/context.hpp"

namespace taskdict::v1 {

using Value =
    std::variant<bool, Index, double, std::string, std::vector<std::string>, std::vector<Index>>;
/// Config keys, such as "dictionary.atoms" or "seed", with their values.
using Settings = std::map<std::string, Value>;

struct Config {
  /// A TOML file, or the name of an installed config. Empty for the method's usual one.
  std::filesystem::path base = {};
  Settings settings = {};  ///< These replace the values of `base`.
};

// Each has an entry for every sample.
using Labels = std::vector<std::string>;
using LabelSets = std::vector<Labels>;
using Scores = std::vector<float>;
/// For scores that lie too far from 0 for float32, such as times since 1970.
using PreciseScores = std::vector<double>;
/// The first alternative stands for samples of which nothing is known.
using Targets = std::variant<std::monostate, Labels, LabelSets, PreciseScores, Scores>;

/// Rows of float or double numbers in the caller's memory. A model that is fitted to named columns
/// finds them by name ever after, and takes none such as `id` or `label` for a feature.
struct Features {
  template <class T>
  Features(MatrixSpan<T> rows, Labels names = {})
      : values(MatrixView<std::remove_const_t<T>>(rows)), columns(std::move(names)) {}
  template <class T>
  Features(const Matrix<T>& rows, Labels names = {}) : Features(rows.view(), std::move(names)) {}
  template <class T>
  Features(const T* data, Index rows, Index cols) : Features(MatrixView<T>{data, rows, cols}) {}

  std::variant<MatrixView<float>, MatrixView<double>> values;
  Labels columns;
};

/// A model never changes, so copies are cheap and threads can share one.
class TASKDICT_API Model {
 public:
  /// Writes the file that the program reads. One that exists is replaced whole, or not at all.
  void save(const std::filesystem::path& file) const;
  /// The contents of that file.
  std::string to_bytes() const;

  /// One atom a row.
  Matrix<float> dictionary() const;
  /// The number of entries in each descriptor, signal or row of features that it takes.
  Index dimension() const;
  /// Every key of its method.
  Settings settings() const;

 protected:
  struct State;
  explicit Model(State state);
  const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace taskdict::v1
