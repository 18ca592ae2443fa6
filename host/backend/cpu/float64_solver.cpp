#include <numeric>

#include "backend/cpu/working_set.hpp"
#include "linalg/vectors.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {

std::vector<double> solve_on_support(ConstView dictionary, double lambda2,
                                     std::span<const int> support, const float* slopes) {
  const Index size = std::ssize(support);
  Matrix<float> atoms(size, dictionary.cols);
  std::vector<double> right(padded(size));
  for (Index i = 0; i < size; ++i) {
    std::copy_n(dictionary.row(support[i]), dictionary.cols, atoms.row(i).data());
    right[i] = slopes[support[i]];
  }
  const Gram gram(ConstView(atoms), lambda2);
  UpdatedSystem system(gram);
  for (int i = 0; i < size; ++i) system.add(i);
  std::vector<double> solution(right.size());
  system.solve(right.data(), solution.data());
  solution.resize(size);
  return solution;
}

void Float64Solver::solve(const float* signal, std::vector<CodeEntry>& code) {
  // The Gram matrix of a small dictionary is made once, and serves every signal.
  constexpr Index most_atoms_at_once = 1024;
  const bool takes_all = dictionary_.rows <= most_atoms_at_once;
  std::vector<int> members(takes_all ? dictionary_.rows : 1);
  std::iota(members.begin(), members.end(), 0);
  for (const CodeEntry& entry : code) members.push_back(entry.atom);

  const std::vector<double> wide(signal, signal + dictionary_.cols);
  for (;;) {
    use(members);
    std::vector<float> guess(members_.size());
    for (const auto& [atom, value] : code) {
      if (std::isfinite(value))
        guess[std::ranges::lower_bound(members_, atom) - members_.begin()] = value;
    }
    std::vector<double> values(members_.size());
    solver_->solve(wide.data(), guess.data(), values.data());
    code.clear();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] != 0) code.push_back({members_[i], static_cast<float>(values[i])});
    }
    const std::vector<int> more = violators(wide, values);
    if (more.empty()) return;
    members.insert(members.end(), more.begin(), more.end());
  }
}

void Float64Solver::use(std::vector<int> members) {
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  if (members == members_) return;
  members_.clear();
  Matrix<float> atoms(std::ssize(members), dictionary_.cols);
  for (Index i = 0; i < atoms.rows(); ++i)
    std::copy_n(dictionary_.row(members[i]), atoms.cols(), atoms.row(i).data());
  solver_.emplace(gram_.emplace(std::as_const(atoms).view(), options_.lambda2), options_);
  members_ = std::move(members);
}

// Of the atoms that are no members, those whose slopes pass λ by the most for their norms.
std::vector<int> Float64Solver::violators(std::span<const double> signal,
                                          std::span<const double> code) const {
  std::vector<double> residual(signal.begin(), signal.end());
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] == 0) continue;
    for (Index j = 0; j < dictionary_.cols; ++j)
      residual[j] -= code[i] * dictionary_(members_[i], j);
  }
  const double least_excess = 1e-9 * std::sqrt(squared_norm(signal));
  std::vector<std::pair<double, int>> found;
  for (int atom = 0; atom < dictionary_.rows; ++atom) {
    if (std::ranges::binary_search(members_, atom)) continue;
    const float* entries = dictionary_.row(atom);
    const double slope = std::transform_reduce(residual.begin(), residual.end(), entries, 0.0);
    const double excess = (options_.nonnegative ? slope : std::abs(slope)) - options_.lambda;
    if (excess <= 0) continue;
    const double norm = std::sqrt(simd().wide_dot(entries, entries, dictionary_.cols));
    if (excess > least_excess * norm) found.emplace_back(-excess / norm, atom);
  }
  std::ranges::sort(found);
  found.resize(std::min(found.size(), 64 + members_.size() / 2));
  std::vector<int> atoms(found.size());
  std::ranges::transform(found, atoms.begin(), &std::pair<double, int>::second);
  return atoms;
}

}  // namespace taskdict::cpu
