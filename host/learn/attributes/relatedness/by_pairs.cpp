#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/array/matrix_file.hpp"
#include "learn/attributes/relatedness/forms.hpp"

namespace taskdict {
namespace {

// A symmetric sparse s with nothing on its diagonal, stored by rows.

/// 1 − 2z for the eight bits z of each byte, so that a code is added eight entries at a time.
constexpr auto signs_of_byte = [] {
  std::array<std::array<float, 8>, 256> signs{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) signs[byte][bit] = (byte >> bit & 1) != 0 ? -1 : 1;
  }
  return signs;
}();

/// sums += weight · (1 − 2z), for all 64 bits of each word.
void add_signs(std::span<const Word> code, float weight, float* sums) {
  for (const Word word : code) {
    for (int shift = 0; shift < 64; shift += 8, sums += 8) {
      const std::array<float, 8> signs = signs_of_byte[word >> shift & 0xFF];
      for (int bit = 0; bit < 8; ++bit) sums[bit] += weight * signs[bit];
    }
  }
}

class ByPairs final : public Relatedness {
 public:
  ByPairs(Index samples, std::vector<RelatedPair> pairs) : starts_(samples + 1) {
    std::erase_if(pairs, [](const RelatedPair& p) { return p.first == p.second || p.weight == 0; });
    for (std::size_t p = 0, given = pairs.size(); p < given; ++p) {
      pairs.push_back({pairs[p].second, pairs[p].first, pairs[p].weight});
    }
    std::ranges::sort(
        pairs, {}, [](const RelatedPair& p) { return std::tuple(p.first, p.second, -p.weight); });
    for (const auto& [i, j, weight] : pairs) {
      if (starts_[i + 1] > 0 && links_.back().other == j) continue;
      links_.push_back({j, weight});
      ++starts_[i + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  double mean_row_sum() const override {
    double sum = 0;
    for (const Link& link : links_) sum += link.weight;
    return links_.empty() ? 0 : sum / static_cast<double>(samples());
  }

  std::vector<double> disagreement(const Bits& codes) const override {
    Matrix<double> parts(block_count(samples(), block), codes.cols());
    parallel_blocks(samples(), block, [&](Index first, Index count) {
      Bits differing(1, codes.cols());
      const std::span<double> sums = parts.row(first / block);
      for (Index i = first; i < first + count; ++i) {
        for (const Link& link : links(i)) {
          if (link.other > i) break;
          std::ranges::transform(codes.words().row(i), codes.words().row(link.other),
                                 differing.words().data(), std::bit_xor());
          differing.for_each_one(0, [&](Index k) { sums[k] += 2.0 * link.weight; });
        }
      }
    });
    return column_sums(parts);
  }

  RelatednessCosts flip_costs(const Bits& codes, Index first, Index count,
                              double weight) const override {
    RelatednessCosts result{Matrix<float>(count, codes.cols()), std::vector<float>(count),
                            std::vector<int>(count)};
    std::iota(result.groups.begin(), result.groups.end(), 0);
    parallel_for(count, [&](Index row) {
      std::vector<float> sums(64 * codes.words().cols());
      for (const Link& link : links(first + row)) {
        add_signs(codes.words().row(link.other), link.weight, sums.data());
      }
      for (Index k = 0; k < codes.cols(); ++k) {
        result.costs(row, k) = static_cast<float>(2 * weight * sums[k]);
      }
    });
    return result;
  }

  // A sample weighs as much as its strongest link, so that the scale of the weights is immaterial.
  Matrix<float> smooth(Matrix<float> values, const RowPartition& share) const override {
    Matrix<float> result = values;
    values = share.gather(std::move(values));
    parallel_for(share.count(), [&](Index place) {
      const Index i = share.first() + place;
      if (links(i).empty()) return;
      std::vector<double> sums(values.cols());
      double total = 0;
      const auto add = [&](Index j, double weight) {
        for (Index k = 0; k < values.cols(); ++k) sums[k] += weight * values(j, k);
        total += weight;
      };
      add(i, std::ranges::max(links(i), {}, &Link::weight).weight);
      for (const Link& link : links(i)) add(link.other, link.weight);
      for (Index k = 0; k < values.cols(); ++k)
        result(place, k) = static_cast<float>(sums[k] / total);
    });
    return result;
  }

 private:
  struct Link {
    Index other;
    float weight;
  };
  static constexpr Index block = 1024;

  Index samples() const { return std::ssize(starts_) - 1; }
  /// In ascending order of the other sample.
  std::span<const Link> links(Index i) const {
    return std::span(links_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
  }

  std::vector<Index> starts_;
  std::vector<Link> links_;
};

}  // namespace

std::unique_ptr<Relatedness> relate_by_pairs(Index samples, std::vector<RelatedPair> pairs) {
  return std::make_unique<ByPairs>(samples, std::move(pairs));
}

std::vector<RelatedPair> read_pairs(const std::string& source, Index samples) {
  const Matrix<double> table = read_matrix<double>(source);
  if (table.cols() != 2 && table.cols() != 3) {
    throw input_error("{}: is {} x {}, but each row must be two row numbers and perhaps a weight",
                      source, table.rows(), table.cols());
  }
  std::vector<RelatedPair> pairs;
  for (Index p = 0; p < table.rows(); ++p) {
    for (const double sample : table.row(p).first(2)) {
      if (sample >= 0 && sample < static_cast<double>(samples) && sample == std::trunc(sample)) {
        continue;
      }
      throw input_error("{}: pair {}: there is no row {}; the {} samples are numbered from 0 to {}",
                        source, p + 1, sample, samples, samples - 1);
    }
    const double weight = table.cols() == 3 ? table(p, 2) : 1;
    if (weight < 0 || weight > std::numeric_limits<float>::max()) {
      throw input_error("{}: pair {}: the weight {} is {}", source, p + 1, weight,
                        weight < 0 ? "negative" : "too large for 32 bits");
    }
    pairs.push_back({static_cast<Index>(table(p, 0)), static_cast<Index>(table(p, 1)),
                     static_cast<float>(weight)});
  }
  return pairs;
}

}  // namespace taskdict
