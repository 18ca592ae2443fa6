// Against SciPy's answers for a real scan.
#include "geometry/descriptors/describe.hpp"
#include "io/array/npy.hpp"
#include "io/mesh/mesh_file.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

Matrix<double> reference_answer(const std::string& name) {
  return decode_npy<double>(read_bytes(shared_path("reference/spectrum") / name), name);
}

TEST(Reference, FaustScanMatchesSciPy) {
  REQUIRE_SHARED_DATA();
  const TriangleMesh mesh = read_mesh(shared_path("data/faust-remeshed/tr_reg_000.off"));
  const MeshDescription sihks = describe(mesh, {});
  const Matrix<double> eigenvalues(200, 1, sihks.eigenvalues);
  const Matrix<double> areas(std::ssize(mesh.vertices), 1, sihks.areas);
  EXPECT_LT(relative_error(eigenvalues, reference_answer("eigenvalues.npy")), 1e-9);
  EXPECT_LT(relative_error(areas, reference_answer("areas.npy")), 1e-9);
  EXPECT_LT(relative_error(sihks.descriptors, reference_answer("sihks.npy")), 1e-5);

  DescribeOptions options;
  options.area = 40000;
  options.descriptor.kind = DescriptorKind::hks;
  EXPECT_LT(relative_error(describe(mesh, options).descriptors, reference_answer("hks.npy")), 1e-5);
}

}  // namespace
}  // namespace taskdict
