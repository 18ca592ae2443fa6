#include "support/support.hpp"

#include <cstdlib>
#include <numeric>

namespace taskdict {

Path shared_path(const Path& relative) {
  const char* folder = std::getenv("TASKDICT_SHARED");
  return folder == nullptr || *folder == '\0' ? Path()
                                              : std::filesystem::absolute(folder) / relative;
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "taskdict-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path ScratchFolder::write(const Path& name, std::string_view bytes) const {
  write_bytes(path_ / name, bytes);
  return path_ / name;
}

Matrix<float> random_matrix(Index rows, Index cols, Random& random) {
  Matrix<float> matrix(rows, cols);
  for (float& value : matrix.values()) value = static_cast<float>(random.normal());
  return matrix;
}

Matrix<float> random_unit_rows(Index rows, Index cols, Random& random) {
  Matrix<float> matrix = random_matrix(rows, cols, random);
  for (Index i = 0; i < rows; ++i) {
    const auto row = matrix.row(i);
    const float norm = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0F));
    for (float& value : row) value /= norm;
  }
  return matrix;
}

}  // namespace taskdict

int main(int argc, char** argv) {
  // Property tests draw the same cases in every run, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=50", /*replace=*/0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
