#include "runner/shared_checkpoint.hpp"

#include <array>

#include "core/message.hpp"

namespace taskdict {

std::optional<Snapshot> SharedCheckpoint::recall(std::string_view stage) {
  std::optional<Snapshot> snapshot = kept_.recall(stage);
  if (ranks_.count() == 1) return snapshot;
  Message message;
  if (!snapshot) snapshot.emplace();
  for (const auto& [name, array] : snapshot->arrays) {
    message.put(name);
    message.put(array.index());
    std::visit([&](const auto& matrix) { message.put(matrix); }, array);
  }
  ranks_.broadcast(message.bytes, 0);
  if (message.is_spent()) return std::nullopt;

  const std::array<Snapshot::Array, std::variant_size_v<Snapshot::Array>> kinds = {
      Matrix<float>(), Matrix<double>(), Matrix<std::uint64_t>()};
  Snapshot shared;
  while (!message.is_spent()) {
    Snapshot::Array& array = shared.arrays[message.take<std::string>()];
    array = kinds.at(message.take<std::size_t>());
    std::visit([&](auto& matrix) { message.take(matrix); }, array);
  }
  return shared;
}

void SharedCheckpoint::keep(std::string_view stage, const Snapshot& snapshot) {
  kept_.keep(stage, snapshot);
}

bool SharedCheckpoint::is_due() {
  std::string answer = kept_.is_due() ? "y" : "";
  ranks_.broadcast(answer, 0);
  return !answer.empty();
}

}  // namespace taskdict
