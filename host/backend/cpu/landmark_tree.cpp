#include "backend/cpu/landmark_tree.hpp"

#include <bit>
#include <numeric>

#include "core/random.hpp"

namespace taskdict::cpu {
namespace {

constexpr Index signals_per_landmark = 48;
constexpr Index most_landmarks = 4096;
constexpr float largest_squared_distance = 0.1F;  // Relative to the signal's squared norm.

// Judged from a sample: a near miss costs little.
int widest_coordinate(ConstView signals, std::span<const Index> rows) {
  std::vector<double> sums(signals.cols);
  std::vector<double> squares(signals.cols);
  const Index samples = std::min<Index>(std::ssize(rows), 32);
  for (Index i = 0; i < samples; ++i) {
    const float* signal = signals.row(rows[i * std::ssize(rows) / samples]);
    for (Index j = 0; j < signals.cols; ++j) {
      sums[j] += signal[j];
      squares[j] += static_cast<double>(signal[j]) * signal[j];
    }
  }
  for (Index j = 0; j < signals.cols; ++j) squares[j] -= sums[j] * sums[j] / samples;
  return std::ranges::max_element(squares) - squares.begin();
}

}  // namespace

LandmarkTree::LandmarkTree(ConstView signals) {
  const Index count = std::bit_floor(static_cast<std::size_t>(
      std::clamp<Index>(signals.rows / signals_per_landmark, 1, most_landmarks)));
  Random random(0);
  Matrix<float> sample(count, signals.cols);
  for (Index i = 0; i < count; ++i) {
    std::copy_n(signals.row(random.below(signals.rows)), signals.cols, sample.row(i).data());
  }
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  splits_.resize(count);
  split(sample.view(), 1, rows);
  landmarks_ = sample.select_rows(rows);
}

void LandmarkTree::split(ConstView signals, Index node, std::span<Index> rows) {
  if (rows.size() == 1) return;
  const int coordinate = widest_coordinate(signals, rows);
  const auto value = [&](Index row) { return signals(row, coordinate); };
  const auto lower = rows.first(rows.size() / 2);
  const auto upper = rows.last(rows.size() / 2);
  std::ranges::nth_element(rows, upper.begin(), {}, value);
  const float below = value(std::ranges::max(lower, {}, value));
  splits_[node] = {coordinate, std::midpoint(below, value(upper.front()))};
  split(signals, 2 * node, lower);
  split(signals, 2 * node + 1, upper);
}

std::vector<int> LandmarkTree::find_leaves(ConstView signals) const {
  const int leaves = std::ssize(splits_);
  std::vector<int> nodes(signals.rows, 1);
  // A level at a time, so that the descents overlap and do not wait on their own loads.
  constexpr Index at_once = 64;
  for (Index first = 0; first < signals.rows; first += at_once) {
    const Index end = std::min(first + at_once, signals.rows);
    for (int width = 1; width < leaves; width *= 2) {
      for (Index i = first; i < end; ++i) {
        const Split& cut = splits_[nodes[i]];
        nodes[i] = 2 * nodes[i] + static_cast<int>(signals(i, cut.coordinate) > cut.threshold);
      }
    }
  }
  for (int& node : nodes) node -= leaves;
  return nodes;
}

bool LandmarkTree::is_near(const float* signal, int leaf) const {
  float excess = 0;
  for (Index j = 0; j < landmarks_.cols(); ++j) {
    const float difference = signal[j] - landmarks_(leaf, j);
    excess += difference * difference - largest_squared_distance * signal[j] * signal[j];
  }
  return excess < 0;
}

}  // namespace taskdict::cpu
