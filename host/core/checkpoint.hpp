#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/error.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// All that a stage of training needs to go on from where it stood.
struct Snapshot {
  using Array = std::variant<Matrix<float>, Matrix<double>, Matrix<std::uint64_t>>;
  std::map<std::string, Array> arrays;

  /// Throws InputError for an array that is missing, or of another type or shape; −1 is any length.
  template <class T>
  const Matrix<T>& array(const std::string& name, Index rows = -1, Index cols = -1) const {
    const auto found = arrays.find(name);
    const auto* matrix = found == arrays.end() ? nullptr : std::get_if<Matrix<T>>(&found->second);
    if (matrix == nullptr || (rows >= 0 && matrix->rows() != rows) ||
        (cols >= 0 && matrix->cols() != cols)) {
      throw input_error("the checkpoint is damaged: it has no valid {}", name);
    }
    return *matrix;
  }
};

/// Keeps the latest snapshot of each stage of one training. This base keeps nothing.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;

  virtual std::optional<Snapshot> recall(std::string_view /*stage*/) { return std::nullopt; }
  virtual void keep(std::string_view /*stage*/, const Snapshot& /*snapshot*/) {}
  /// Whether enough has been done since the last `keep` to be worth another.
  virtual bool is_due() { return false; }

  /// Marks a place from which the stage can go on as if it had never stopped.
  void offer(std::string_view stage, const std::function<Snapshot()>& take) {
    if (is_due()) keep(stage, take());
  }
};

inline Checkpoint& no_checkpoint() {
  static Checkpoint none;
  return none;
}

}  // namespace taskdict
