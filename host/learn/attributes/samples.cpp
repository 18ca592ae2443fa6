#include "learn/attributes/samples.hpp"

#include <map>

#include "core/parallel.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index usual_blocks = 16;
constexpr Index most_blocks = 128;
constexpr Index least_usual_rows = 512;

template <class T>
DeviceMatrix<T> upload_column(Backend& backend, std::span<const T> values) {
  return {backend, Matrix<T>(std::ssize(values), 1, {values.begin(), values.end()})};
}

/// Where a draw falls among the squared norms of a block's residuals, laid end to end.
struct ResidualDraw {
  Index number;  ///< Its row in the result.
  float point;   ///< In [0, 1).
};

// Those that fall in the part of rank `own`, as points of that part. `weights` has each part's sum.
std::vector<ResidualDraw> draws_in_part(std::span<const ResidualDraw> draws,
                                        std::span<const double> weights, Index own) {
  const double before = std::accumulate(weights.begin(), weights.begin() + own, 0.0);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<ResidualDraw> kept;
  for (const auto& [number, point] : draws) {
    const double place = point * total;
    if (place < before || place >= before + weights[own]) continue;
    const double within = std::min((place - before) / weights[own], 1 - 0x1p-24);
    kept.push_back({number, static_cast<float>(within)});
  }
  return kept;
}

}  // namespace

DeviceSamples::DeviceSamples(Backend& backend, ConstView centred, const RowPartition& share)
    : backend_(backend),
      samples_(backend, centred),
      share_(share),
      block_(std::max(least_usual_rows, block_count(share.total(), usual_blocks))) {}

void DeviceSamples::shrink_blocks() {
  block_ = std::max(std::min(block_, rows()) / 4, block_count(rows(), most_blocks));
}

Matrix<float> DeviceSamples::sums(const Bits& codes) const {
  DeviceMatrix<> total(backend_, codes.cols(), cols());
  for_each_block([&](Index first, ConstView samples) {
    const BlockCodes block(backend_, codes, first, samples.rows);
    backend_.multiply(block.values.view(), samples,
                      {.a = Transpose::yes, .keep = first == share_.first() ? 0.0F : 1.0F},
                      total.view());
  });
  Matrix<float> sums = share_.count() > 0 ? total.download() : Matrix<float>(codes.cols(), cols());
  share_.ranks().sum(sums.values());
  return sums;
}

Bits DeviceSamples::assign(Bits codes, const BinaryDictionary& dictionary,
                           const Matrix<float>& classifier,
                           const SupervisedTerms& supervision) const {
  const ResidualProjector projector(backend_, dictionary, dictionary.atoms);
  const DeviceMatrix<> weights(backend_, classifier);
  const DeviceMatrix<int> labels = upload_column<int>(backend_, supervision.labels);
  const double weight = supervision.relatedness_weight;
  const auto slopes_of = [&](const BlockCodes& block, ConstView samples) {
    DeviceMatrix<> slopes = projector.project(samples);
    projector.subtract(block, slopes.view());
    return slopes;
  };

  // With relatedness a block needs the new codes of those before it, so ranks take turns. The
  // products, which are most of the work, are done beforehand by all at once.
  const bool takes_turns = weight > 0 && share_.ranks().count() > 1;
  std::map<Index, DeviceMatrix<>> prepared;
  if (takes_turns) {
    for_each_block([&](Index first, ConstView samples) {
      prepared.emplace(first, slopes_of({backend_, codes, first, samples.rows}, samples));
    });
  }

  const auto assign_block = [&](Index first, ConstView samples) {
    BlockCodes block(backend_, codes, first, samples.rows);
    DeviceMatrix<> slopes = takes_turns ? std::move(prepared.at(first)) : slopes_of(block, samples);
    Assignment problem{projector.overlaps(), slopes.view(), {}, {}};

    DeviceMatrix<> scores(backend_, samples.rows, weights.cols());
    if (supervision.gamma > 0) {
      backend_.multiply(block.values.view(), weights.view(), {}, scores.view());
      problem.hinge = {static_cast<float>(supervision.gamma), weights.view(), labels.data() + first,
                       scores.view()};
    }

    const RelatednessCosts charged =
        weight > 0 ? supervision.relatedness->flip_costs(codes, first, samples.rows, weight)
                   : RelatednessCosts();
    const DeviceMatrix<> costs(backend_, charged.costs);
    const DeviceMatrix<> own = upload_column<float>(backend_, charged.own);
    const DeviceMatrix<int> groups = upload_column<int>(backend_, charged.groups);
    problem.relatedness = {costs.view(), own.data(), groups.data()};

    DeviceMatrix<> changes(backend_, samples.rows, 1);
    backend_.assign_bits(problem, block.bits.view(), changes.view());
    block.store(backend_, codes, first);
  };
  for (Index start = 0; start < rows(); start += block_) {
    visit_block(start, assign_block);
    if (takes_turns) share_.exchange(codes.words(), start, std::min(start + block_, rows()));
  }
  if (!takes_turns) share_.exchange(codes.words(), 0, rows());
  return codes;
}

Matrix<float> DeviceSamples::draw_residuals(const Bits& codes, const BinaryDictionary& dictionary,
                                            Index count, Random& random) const {
  std::vector<std::vector<ResidualDraw>> draws(block_count(rows(), block_));
  for (Index j = 0; j < count; ++j) {
    const Index block = random.below(rows()) / block_;
    draws[block].push_back({0, static_cast<float>(random.below(1 << 24)) * 0x1p-24F});
  }
  Index numbered = 0;
  for (std::vector<ResidualDraw>& in_block : draws) {
    for (ResidualDraw& draw : in_block) draw.number = numbered++;
  }

  const DeviceMatrix<> atoms(backend_, dictionary.atoms);
  const DeviceMatrix<> offset(backend_, dictionary.offset);
  const auto residuals_of = [&](Index first, ConstView samples) {
    const BlockCodes block(backend_, codes, first, samples.rows);
    DeviceMatrix<> residuals(backend_, samples.rows, cols());
    backend_.copy(samples.data, residuals.view().data, samples.size() * sizeof(float));
    add_to_rows(backend_, -1, offset, residuals.view());
    backend_.multiply(block.values.view(), atoms.view(), {.scale = -1, .keep = 1},
                      residuals.view());
    return residuals;
  };

  // Only a block that ranks share needs its parts weighed. No part weighs 0, so one is drawn.
  Communicator& ranks = share_.ranks();
  Matrix<double> weights(std::ssize(draws), ranks.count());
  for_each_block([&](Index first, ConstView samples) {
    const Index block = first / block_;
    if (draws[block].empty()) return;
    const bool is_whole = samples.rows == std::min(block_, rows() - block * block_);
    weights(block, ranks.own()) =
        is_whole ? 1 : squared_norm(residuals_of(first, samples).download().values()) + 1e-100;
  });
  ranks.sum(weights.values());

  DeviceMatrix<> drawn(backend_, count, cols());
  std::vector<Index> numbers;
  for_each_block([&](Index first, ConstView samples) {
    const Index block = first / block_;
    const Index filled = std::ssize(numbers);
    std::vector<float> points;
    for (const ResidualDraw& draw : draws_in_part(draws[block], weights.row(block), ranks.own())) {
      numbers.push_back(draw.number);
      points.push_back(draw.point);
    }
    if (points.empty()) return;
    const DeviceMatrix<> residuals = residuals_of(first, samples);
    backend_.draw_rows(residuals.view(), upload_column<float>(backend_, points).data(),
                       drawn.view().slice(filled, std::ssize(points)));
  });
  const Matrix<float> own = drawn.download();
  Matrix<float> all(count, cols());
  for (Index j = 0; j < std::ssize(numbers); ++j)
    std::ranges::copy(own.row(j), all.row(numbers[j]).begin());
  ranks.sum(all.values());
  return all;
}

Matrix<float> DeviceSamples::project_residuals(const Bits& codes,
                                               const BinaryDictionary& dictionary,
                                               const Matrix<float>& directions) const {
  const ResidualProjector projector(backend_, dictionary, directions);
  Matrix<float> all(share_.count(), directions.rows());
  for_each_block([&](Index first, ConstView samples) {
    DeviceMatrix<> projections = projector.project(samples);
    projector.subtract(BlockCodes(backend_, codes, first, samples.rows), projections.view());
    backend_.download(projections.data(), all.view().row(first - share_.first()),
                      projections.view().size() * sizeof(float));
  });
  return all;
}

}  // namespace taskdict
