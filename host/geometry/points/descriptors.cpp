#include <numeric>
#include "geometry/points/covariance.hpp"
#include "geometry/points/points.hpp"

namespace taskdict {
namespace {

/// The first ring outside each shell, and outside each ball.
constexpr std::array<int, 7> shell_ends = {1, 2, 4, 6, 8, 10, 12};
constexpr std::array<int, PointPairs::balls> ball_ends = {2, 4, 6};

Eigen::Vector3d position_of(const PointSample& sample, Index i) {
  return Eigen::Map<const Eigen::Vector3f>(&sample.points(i, 0)).cast<double>();
}

auto axes_of(const PointSample& sample) {
  Eigen::Matrix3d squares = Eigen::Matrix3d::Zero();
  for (Index i = 0; i < sample.points.rows(); ++i)
    squares += position_of(sample, i) * position_of(sample, i).transpose();
  return principal_axes(squares / static_cast<double>(sample.points.rows()));
}

/// Writes the blocks of one descriptor. Histograms go in as the square roots of their shares.
class DescriptorWriter {
 public:
  DescriptorWriter(const float* statistics, float* out) : statistics_(statistics), out_(out) {}

  void distances() {
    for (int ring = 0; ring < PointPairs::rings; ++ring) put_share(pairs(ring, ring + 1), all_);
  }

  void angle_by_shell(int angle) {
    for (int first = 0; const int end : shell_ends) {
      for (int bin = 0; bin < PointPairs::bins; ++bin)
        put_share(count(angle, bin, first, end), all_);
      first = end;
    }
  }

  void ball(int number) {
    const int end = ball_ends[number];
    const float inside = pairs(0, end);
    for (int k = 0; k < PointPairs::angles * PointPairs::bins; ++k)
      put_share(count(k / PointPairs::bins, k % PointPairs::bins, 0, end), inside);
    // The key is one of the ball's points, and adds 0 to each sum.
    const float* sums = statistics_ + PointPairs::counts + number * PointPairs::moments;
    const double radius = (1 << number) / 4.0;
    const Eigen::Vector3d mean = Eigen::Vector3d(sums[0], sums[1], sums[2]) / (inside + 1);
    Eigen::Matrix3d squares;
    squares << sums[3], sums[4], sums[5], sums[4], sums[6], sums[7], sums[5], sums[7], sums[8];
    const Eigen::Vector3d variances =
        principal_axes(squares / (inside + 1) - mean * mean.transpose(), Eigen::EigenvaluesOnly)
            .eigenvalues();
    put(variances.cwiseMax(0).cwiseSqrt() / radius);
    put(mean.norm() / radius);
    put_share(inside, all_);
  }

  /// Five overlapping bins, of a value from 0 to 1.
  void soft_bins(double value) {
    for (int bin = 0; bin < 5; ++bin) put(std::exp(-std::pow(4 * value - bin, 2) / 2) / 2);
  }

  void put(double value) { *out_++ = static_cast<float>(value); }
  void put(const Eigen::Vector3d& values) {
    for (const double value : values) put(value);
  }

 private:
  float count(int angle, int bin, int first, int end) const {
    const float* rings = statistics_ + (angle * PointPairs::bins + bin) * PointPairs::rings;
    return std::accumulate(rings + first, rings + end, 0.0F);
  }
  float pairs(int first, int end) const {
    float sum = 0;
    for (int bin = 0; bin < PointPairs::bins; ++bin) sum += count(0, bin, first, end);
    return sum;
  }
  void put_share(float part, float whole) { *out_++ = std::sqrt(part / std::max(whole, 1.0F)); }

  const float* statistics_;
  float* out_;
  float all_ = pairs(0, PointPairs::rings);
};

/// Adds `weight` to the cells around (u, v) in a grid that spans 0 … 1 both ways.
void add_bilinear(double u, double v, double weight, MatrixSpan<float> grid) {
  u = std::clamp(u, 0.0, 1.0) * static_cast<double>(grid.rows - 1);
  v = std::clamp(v, 0.0, 1.0) * static_cast<double>(grid.cols - 1);
  const Index i = std::min(static_cast<Index>(u), grid.rows - 2);
  const Index j = std::min(static_cast<Index>(v), grid.cols - 2);
  for (const Index row : {i, i + 1}) {
    for (const Index col : {j, j + 1})
      grid(row, col) +=
          static_cast<float>(weight * (1 - std::abs(u - row)) * (1 - std::abs(v - col)));
  }
}

}  // namespace

Matrix<float> point_descriptors(const PointSample& sample, ConstView statistics) {
  const auto axes = axes_of(sample);
  Matrix<float> descriptors(sample.keys, point_descriptor_dimension);
  for (Index key = 0; key < sample.keys; ++key) {
    DescriptorWriter writer(statistics.row(key), &descriptors(key, 0));
    writer.distances();
    writer.angle_by_shell(0);
    writer.angle_by_shell(2);
    for (int ball = 0; ball < PointPairs::balls; ++ball) writer.ball(ball);

    const Eigen::Vector3d p = position_of(sample, key);
    const Eigen::Vector3d n =
        Eigen::Map<const Eigen::Vector3f>(&sample.points(key, 3)).cast<double>();
    writer.soft_bins(p.norm() / 2);
    writer.soft_bins(std::abs(p.normalized().dot(n)));
    writer.put((axes.eigenvectors().transpose() * p).cwiseAbs() / 2);
    writer.put((axes.eigenvectors().transpose() * n).cwiseAbs() / 4);
    writer.put(axes.eigenvalues().cwiseMax(0).cwiseSqrt());
  }
  return descriptors;
}

std::vector<float> distance_histogram(const PointSample& sample) {
  constexpr int bins = 64;
  constexpr double longest = 4;
  const double pairs = static_cast<double>(sample.keys * (sample.keys - 1)) / 2;
  std::array<Index, bins> counts{};
  for (Index i = 0; i < sample.keys; ++i) {
    for (Index j = 0; j < i; ++j)
      ++counts[std::min(static_cast<int>((position_of(sample, i) - position_of(sample, j)).norm() *
                                         (bins / longest)),
                        bins - 1)];
  }
  std::vector<float> shares(bins);
  std::ranges::transform(counts, shares.begin(), [&](Index count) {
    return static_cast<float>(static_cast<double>(count) / pairs);
  });
  return shares;
}

std::vector<float> log_sizes(const PointSample& sample) {
  constexpr double thinnest = 1e-4;  // Of the variance: a flat shape has none across it.
  std::vector<float> sizes = {static_cast<float>(std::log(sample.radius))};
  for (const double variance : Eigen::Vector3d(axes_of(sample).eigenvalues()))
    sizes.push_back(sizes.front() +
                    static_cast<float>(std::log(std::max(variance, 0.0) + thinnest) / 2));
  return sizes;
}

Matrix<float> height_histograms(const PointSample& sample) {
  Matrix<float> histograms(3, 6 * 4 + 6 * 5 + 7 * 5);
  const double weight = 1.0 / static_cast<double>(sample.keys);
  for (int up = 0; up < 3; ++up) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (Index i = 0; i < sample.keys; ++i) {
      least = std::min<double>(least, sample.points(i, up));
      most = std::max<double>(most, sample.points(i, up));
    }
    for (Index i = 0; i < sample.keys; ++i) {
      const Eigen::Vector3d p = position_of(sample, i);
      const double level = (p[up] - least) / (most - least + 1e-9);
      const double radius = std::hypot(p[(up + 1) % 3], p[(up + 2) % 3]) / 2;
      add_bilinear(level, std::abs(sample.points(i, 3 + up)), weight, {&histograms(up, 0), 6, 4});
      add_bilinear(level, radius, weight, {&histograms(up, 6 * 4), 6, 5});
      add_bilinear(p[up] / 4 + 0.5, radius, weight, {&histograms(up, 6 * 4 + 6 * 5), 7, 5});
    }
  }
  for (float& share : histograms.values()) share = std::sqrt(share);
  return histograms;
}

}  // namespace taskdict
