#include "core/partition.hpp"

#include "core/message.hpp"

namespace taskdict {

std::vector<double> file_costs(std::span<const Path> files, Communicator& ranks) {
  std::vector<double> costs(files.size(), 1);
  if (ranks.count() == 1) return costs;
  for (std::size_t i = 0; ranks.own() == 0 && i < files.size(); ++i) {
    std::error_code unreadable;  // Its reader will say so.
    const std::uintmax_t size = file_size(files[i], unreadable);
    if (!unreadable) costs[i] += static_cast<double>(size);
  }
  Message message;
  message.put(costs);
  ranks.broadcast(message.bytes, 0);
  return message.take<std::vector<double>>();
}

std::vector<Index> partition_in_order(std::span<const double> costs, const Communicator& ranks) {
  const double fair = std::accumulate(costs.begin(), costs.end(), 0.0) / ranks.count();
  std::vector<Index> own;
  double before = 0;
  for (Index i = 0; i < std::ssize(costs); before += costs[i++]) {
    const auto rank_of_middle = static_cast<Index>((before + costs[i] / 2) / fair);
    if (std::min(rank_of_middle, ranks.count() - 1) == ranks.own()) own.push_back(i);
  }
  return own;
}

std::vector<Index> partition_evenly(std::span<const double> costs, const Communicator& ranks) {
  std::vector<Index> order = numbers_between(0, std::ssize(costs));
  std::ranges::sort(order, {}, [&](Index i) { return std::pair(-costs[i], i); });
  std::vector<double> loads(ranks.count());
  std::vector<Index> own;
  for (const Index i : order) {
    const auto least = std::ranges::min_element(loads);
    *least += costs[i];
    if (least - loads.begin() == ranks.own()) own.push_back(i);
  }
  std::ranges::sort(own);
  return own;
}

}  // namespace taskdict
