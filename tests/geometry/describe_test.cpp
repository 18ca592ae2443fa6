#include "geometry/descriptors/describe.hpp"

#include <rapidcheck/gtest.h>

#include <complex>
#include <numbers>
#include <numeric>

#include "core/parallel.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

constexpr std::array all_kinds = {DescriptorKind::sihks, DescriptorKind::hks, DescriptorKind::wks};

Matrix<double> unit_row(std::vector<double> row) {
  const double norm = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  for (double& value : row) value /= norm;
  return {1, std::ssize(row), row};
}

/// Every row has unit norm, or is zero and has no area.
bool has_unit_rows(const MeshDescription& description) {
  for (Index i = 0; i < description.descriptors.rows(); ++i) {
    const auto row = description.descriptors.row(i);
    const double square = std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
    if (!(std::abs(square - 1) < 1e-5 || (square == 0 && description.areas[i] == 0))) return false;
  }
  return true;
}

/// One vertex, at which φ² is 1, 4 and 9.
Matrix<float> pencil_descriptor(const std::vector<double>& eigenvalues,
                                const DescriptorOptions& options) {
  return spectral_descriptors(eigenvalues, Matrix<float>(3, 1, {1, -2, 3}), options);
}

double pencil_heat(double t) {
  return 1 + 4 * std::exp(-0.1 * t) + 9 * std::exp(-0.7 * t);
}

TEST(Descriptors, HksIsTimeTimesHeat) {
  const DescriptorOptions options = {.kind = DescriptorKind::hks, .hks_times = {0, 2, 3}};
  EXPECT_LT(relative_error(pencil_descriptor({0, 0.1, 0.7}, options),
                           unit_row({pencil_heat(1), 2 * pencil_heat(2), 4 * pencil_heat(4)})),
            1e-6);
}

TEST(Descriptors, SihksIsTheSpectrumOfTheSlopeOfLogHeat) {
  std::vector<double> expected;
  for (int frequency = 1; frequency <= 3; ++frequency) {
    std::complex<double> sum;
    for (int tau = 0; tau < 8; ++tau) {
      const double rise = std::log(pencil_heat(std::exp2(tau + 1e-5)) /  //
                                   pencil_heat(std::exp2(tau - 1e-5)));
      sum += rise * std::polar(1.0, -2 * std::numbers::pi * frequency * tau / 8);
    }
    expected.push_back(std::abs(sum));
  }
  const DescriptorOptions options = {.sihks_times = {0, 7, 8}, .sihks_frequencies = 3};
  EXPECT_LT(relative_error(pencil_descriptor({0, 0.1, 0.7}, options), unit_row(expected)), 1e-6);
}

TEST(Descriptors, WksAveragesOverBandsOfLogEnergy) {
  // log λ is 0 and 5, so σ = 1 and the energies are 2 and 3.
  const DescriptorOptions options = {
      .kind = DescriptorKind::wks, .wks_energies = 2, .wks_width = 1};
  const double near = std::exp(-2.0);
  const double far = std::exp(-4.5);
  EXPECT_LT(relative_error(pencil_descriptor({0, 1, std::exp(5.0)}, options),
                           unit_row({4 * near + 9 * far, 4 * far + 9 * near})),
            1e-6);
}

TEST(Describe, ScaleSetsAreasAndEigenvalues) {
  DescribeOptions options = brief_options();
  options.scale = 10;
  const MeshDescription scaled = describe(icosphere(3), options);
  EXPECT_NEAR(std::reduce(scaled.areas.begin(), scaled.areas.end()), 400 * std::numbers::pi, 10);
  EXPECT_NEAR(scaled.eigenvalues[1], 0.02, 1e-4);

  const MeshDescription fixed = describe(icosphere(3), brief_options());
  EXPECT_NEAR(std::reduce(fixed.areas.begin(), fixed.areas.end()), 5100, 1e-8);
}

TEST(Describe, UselessScalesAndSpectraStillGiveUnitRows) {
  TriangleMesh two = potato(1);
  add_part(two, potato(1), 1, {9, 0, 0});
  EXPECT_THAT([&] { describe(two, {.spectrum = {.eigenpairs = 4}, .descriptor = {}}); },
              IsRefusedWith("too many pieces"));
  for (const DescriptorKind kind : all_kinds) {
    for (const double area : {1e-90, 1e-3, 1.0, 1e90}) {
      for (const Index eigenpairs : {5, 6, 200}) {
        const DescribeOptions options = {
            .area = area, .spectrum = {.eigenpairs = eigenpairs}, .descriptor = {.kind = kind}};
        EXPECT_TRUE(has_unit_rows(describe(two, options))) << area << ", " << eigenpairs;
      }
    }
  }
}

RC_GTEST_PROP(Describe, AnyTangleGivesUnitRowsAndTheWholeArea, (std::uint64_t seed)) {
  for (Index i = 0; i < 12; ++i) {
    DescribeOptions options;
    options.descriptor.kind = all_kinds[i % 3];
    options.spectrum.max_faces = i % 4;
    const MeshDescription found = describe(tangle(Random(seed).fork("tangle", i)), options);
    RC_ASSERT(has_unit_rows(found));
    RC_ASSERT(std::abs(std::reduce(found.areas.begin(), found.areas.end()) - 5100) < 1e-6);
    RC_ASSERT(found.eigenvalues[0] == 0 && std::ranges::is_sorted(found.eigenvalues));
    RC_ASSERT(std::isfinite(found.eigenvalues.back()));
  }
}

RC_GTEST_PROP(Describe, RowsFollowTheOrderOfTheVertices, (std::uint64_t seed)) {
  const TriangleMesh mesh = potato(2);
  std::vector<Index> places(mesh.vertices.size());
  std::iota(places.begin(), places.end(), 0);
  Random(seed).shuffle(places);
  TriangleMesh shuffled = mesh;
  for (Index i = 0; i < std::ssize(places); ++i) shuffled.vertices[places[i]] = mesh.vertices[i];
  for (Triangle& corners : shuffled.triangles) {
    for (int& vertex : corners) vertex = static_cast<int>(places[vertex]);
  }
  RC_ASSERT(relative_error(describe(shuffled, {}).descriptors.select_rows(places),
                           describe(mesh, {}).descriptors) < 1e-6);
}

TEST(Describe, BitsDependOnNeitherThreadsNorAlignment) {
  const int threads = thread_count();
  for (const TriangleMesh& mesh : {potato(2), potato(3)}) {
    set_thread_count(1);
    const MeshDescription alone = describe(mesh, {});
    set_thread_count(3);
    EXPECT_TRUE(same_bits(describe(mesh, {}), alone));
    parallel_for(8, [&](Index i) {
      const std::vector<std::vector<char>> litter(9, std::vector<char>(2000 + 16 * i));
      EXPECT_TRUE(same_bits(describe(mesh, {}), alone));
    });
  }
  set_thread_count(threads);
}

TEST(Describe, RefusesSettingsThatGiveNoDescriptor) {
  const auto with = [](const DescribeOptions& options) {
    return [options] { describe(sheet(1, 1), options); };
  };
  EXPECT_THAT(with({0, 0, {}, {}}), IsRefusedWith("area"));
  EXPECT_THAT(with({1, 1e200, {}, {}}), IsRefusedWith("area inf"));
  EXPECT_THAT(with({1, 0, {.eigenpairs = 0}, {}}), IsRefusedWith("eigenpair"));
  EXPECT_THAT(with({1, 0, {}, {.sihks_frequencies = 96}}), IsRefusedWith("frequencies"));
  EXPECT_THAT(with({1, 0, {}, {.sihks_times = {1, 2000, 96}}}), IsRefusedWith("heat times"));
  EXPECT_THAT(with({1, 0, {}, {.kind = DescriptorKind::wks, .wks_width = 0}}),
              IsRefusedWith("WKS"));
}

}  // namespace
}  // namespace taskdict
