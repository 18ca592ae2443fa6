// From a mesh to its descriptors: against the sphere's closed form, and SciPy's answers for a scan.
#include "geometry/descriptors/describe.hpp"
#include "io/array/npy.hpp"
#include "io/mesh/mesh_file.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

Matrix<double> reference_answer(const std::string& name) {
  return decode_npy<double>(read_bytes(shared_path("reference/spectrum") / name), name);
}

// A sphere of radius r has the eigenvalue l(l + 1)/r² 2l + 1 times. Over each of these eigenspaces
// the mean of φ² is the same at every point, so every vertex has the descriptor of φ = 1.
TEST(Reference, SphereMatchesItsClosedForm) {
  constexpr double radius = 20;
  std::vector<double> exact;
  for (int l = 0; l <= 3; ++l)
    exact.insert(exact.end(), 2 * l + 1, l * (l + 1) / (radius * radius));
  const Index count = std::ssize(exact);
  const Matrix<float> ones(count, 1, std::vector<float>(count, 1));
  const TriangleMesh sphere = icosphere(3);
  const std::vector<Index> first_row(sphere.vertices.size(), 0);

  for (const DescriptorKind kind :
       {DescriptorKind::sihks, DescriptorKind::hks, DescriptorKind::wks}) {
    const DescribeOptions options = {
        .scale = radius, .spectrum = {.eigenpairs = count}, .descriptor = {.kind = kind}};
    const MeshDescription found = describe(sphere, options);
    EXPECT_LT(relative_error(Matrix<double>(1, count, found.eigenvalues),
                             Matrix<double>(1, count, exact)),
              0.02);
    const Matrix<float> expected = spectral_descriptors(exact, ones, options.descriptor);
    EXPECT_LT(relative_error(found.descriptors, expected.select_rows(first_row)), 0.01)
        << static_cast<int>(kind);
  }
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
