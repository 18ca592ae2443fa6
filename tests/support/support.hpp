// What all suites share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <string>
#include <string_view>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "taskdict/matrix.hpp"

/// Starts a test that reads `shared_path`.
#define REQUIRE_SHARED_DATA()              \
  if (::taskdict::shared_path("").empty()) \
  GTEST_SKIP() << "set TASKDICT_SHARED to the folder of reference answers and real data"

namespace taskdict {

/// A path below the folder TASKDICT_SHARED; empty when that is unset.
Path shared_path(const Path& relative);

/// A new folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  Path write(const Path& name, std::string_view bytes) const;

 private:
  Path path_;
};

/// Standard normal entries.
Matrix<float> random_matrix(Index rows, Index cols, Random& random);
Matrix<float> random_unit_rows(Index rows, Index cols, Random& random);

/// ‖actual − expected‖ / ‖expected‖; infinite when the shapes differ or an entry is NaN.
template <class T, class U>
double relative_error(const Matrix<T>& actual, const Matrix<U>& expected) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) return infinity;
  double error = 0;
  double norm = 0;
  for (Index i = 0; i < actual.size(); ++i) {
    const double value = expected.data()[i];
    error += std::pow(actual.data()[i] - value, 2);
    norm += value * value;
  }
  if (std::isnan(error)) return infinity;
  return error == 0 ? 0 : std::sqrt(error / norm);
}

/// Matches a callable that throws an InputError whose message has all these parts.
template <class... Parts>
auto IsRefusedWith(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace taskdict
