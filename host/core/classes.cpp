#include "core/classes.hpp"

#include <string_view>
#include <unordered_map>
#include "core/parallel.hpp"
#include "core/row_partition.hpp"

namespace taskdict {

std::vector<int> number_classes(std::span<const std::string> names) {
  std::unordered_map<std::string_view, int> numbers;
  std::vector<int> labels;
  for (const std::string& name : names) {
    labels.push_back(numbers.try_emplace(name, numbers.size()).first->second);
  }
  return labels;
}

std::vector<std::vector<Index>> members_by_class(std::span<const int> labels) {
  std::vector<std::vector<Index>> members;
  for (Index i = 0; i < std::ssize(labels); ++i) {
    if (labels[i] >= std::ssize(members)) members.resize(labels[i] + 1);
    members[labels[i]].push_back(i);
  }
  return members;
}

template <class T>
std::vector<Index> first_copies(MatrixView<T> rows, Communicator& ranks) {
  Matrix<std::size_t> hashes(rows.rows, 1);
  parallel_blocks(rows.rows, 1024, [&](Index first, Index count) {
    std::vector<T> row(rows.cols);
    for (Index i = first; i < first + count; ++i) {
      for (Index j = 0; j < rows.cols; ++j) row[j] = rows(i, j) + T{0};  // Turns −0 into 0.
      hashes(i, 0) = std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(row.data()), row.size() * sizeof(T)});
    }
  });
  hashes = RowPartition(rows.rows, ranks).gather(std::move(hashes));
  std::unordered_map<std::size_t, Index> seen;
  std::vector<Index> firsts(hashes.rows());
  for (Index i = 0; i < hashes.rows(); ++i)
    firsts[i] = seen.try_emplace(hashes(i, 0), i).first->second;
  return firsts;
}

template std::vector<Index> first_copies(MatrixView<float>, Communicator&);
template std::vector<Index> first_copies(MatrixView<double>, Communicator&);

Index count_copies(std::span<const Index> firsts) {
  Index copies = 0;
  for (Index i = 0; i < std::ssize(firsts); ++i) copies += firsts[i] == i ? 0 : 1;
  return copies;
}

}  // namespace taskdict
