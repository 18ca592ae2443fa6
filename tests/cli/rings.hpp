// Folders of small meshes, which take no time to describe.
#pragma once

#include <numbers>
#include <set>
#include "cli/program.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict {

class Rings : public Program {
 protected:
  /// A dented torus, whose thickness is that of the class `number` % 3.
  static TriangleMesh ring(int number) {
    constexpr int around = 8;
    constexpr int across = 5;
    constexpr int count = around * across;
    Random random(number);
    TriangleMesh mesh;
    for (int i = 0; i < count; ++i) {
      const int section = i / across;
      const double u = 2 * std::numbers::pi * section / around;
      const double v = 2 * std::numbers::pi * (i % across) / across;
      const double r = 0.2 + 0.3 * (number % 3) + 0.01 * random.uniform();
      mesh.vertices.push_back({(1.5 + r * std::cos(v)) * std::cos(u),
                               (1.2 + r * std::cos(v)) * std::sin(u), r * std::sin(v)});
      const int next = i - i % across + (i + 1) % across;
      mesh.triangles.push_back({i, (i + across) % count, next});
      mesh.triangles.push_back({next, (i + across) % count, (next + across) % count});
    }
    return mesh;
  }

  void write_ring(const std::string& name, int number) const {
    folder.write(name, encode_off(ring(number)));
  }

  /// d/CLASS/NUMBER.off, and a model of them.
  void write_classes() const {
    for (int i = 0; i < 9; ++i) write_ring(fmt::format("d/{}/{}.off", i % 3, i), i);
    ask(train("d"));
  }

  std::string train(const std::string& data) const {
    return "train small.toml --out model --overwrite --data " + data;
  }
  std::string experiment(const std::string& data) const {
    return "run small.toml --out out --overwrite --data " + data;
  }
  nlohmann::json splits() const {
    return nlohmann::json::parse(read_bytes(folder / "out/splits.json"));
  }

  std::set<std::string> indexed_labels(const std::string& query) const {
    std::set<std::string> labels;
    const auto found = ask("query index " + query + " -k 1000");
    for (const auto& match : found["results"][0]["matches"])
      labels.insert(match["label"].get<std::string>());
    return labels;
  }

  const Path config = folder.write(
      "small.toml",
      "mesh.eigenpairs = 12\ndictionary = {atoms = 4, samples = 200, iterations = 20}\n"
      "training.adam.steps = 10\nsplit.count = 1\n");
};

}  // namespace taskdict
