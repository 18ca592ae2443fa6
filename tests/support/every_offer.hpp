#pragma once

#include "core/checkpoint.hpp"

namespace taskdict {

/// Takes every offer, and remembers what a file would have held after each.
struct EveryOffer final : Checkpoint {
  using Stages = std::map<std::string, Snapshot, std::less<>>;
  Stages stages;
  std::vector<Stages> moments;

  std::optional<Snapshot> recall(std::string_view stage) override {
    const auto found = stages.find(stage);
    return found == stages.end() ? std::nullopt : std::optional(found->second);
  }
  void keep(std::string_view stage, const Snapshot& snapshot) override {
    stages[std::string(stage)] = snapshot;
    moments.push_back(stages);
  }
  bool is_due() override { return true; }
};

}  // namespace taskdict
