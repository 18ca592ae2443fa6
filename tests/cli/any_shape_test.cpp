// The default config, and an index without a model, on shapes that have no spectrum.
#include "cli/blobs.hpp"
#include "geometry/mesh/vector3.hpp"
#include "io/mesh/mesh_file.hpp"
#include "support/meshes.hpp"

namespace taskdict {

class AnyShape : public Program {
 protected:
  /// Loose boxes: a table, a stack or a cross, with its proportions varied by the seed.
  static TriangleMesh assembly(int kind, int seed) {
    Random random(seed);
    const auto vary = [&] { return random.uniform(0.8, 1.25); };
    TriangleMesh mesh;
    for (int part = 0; part < 4; ++part) {
      if (kind == 0)
        add_part(mesh, box({0.3, 3 * vary(), 0.3}), 1, {3.0 * (part & 1), 0, 1.5 * (part & 2)});
      if (kind == 1) add_part(mesh, box({2 * vary(), 0.7, 2 * vary()}), 1, {0, 1.0 * part, 0});
      if (kind == 2)
        add_part(mesh, box(part < 2 ? Point{3 * vary(), 0.3, 0.3} : Point{0.3, 0.3, 3 * vary()}), 1,
                 {part == 0 ? -4.0 : 0.4, 0, part == 2 ? -4.0 : 0.4});
    }
    if (kind == 0) add_part(mesh, box({3.3, 0.2, 3.3 * vary()}), 1, {0, 4, 0});
    return mesh;
  }

  static std::string as_cloud(const TriangleMesh& mesh) {
    std::vector<double> areas;
    areas.reserve(mesh.triangles.size());
    for (const Triangle& corners : mesh.triangles)
      areas.push_back(length(area_vector(mesh, corners)));
    Random random(9);
    std::string lines;
    for (int i = 0; i < 4096; ++i) {
      const auto [a, b, c] = mesh.triangles[random.weighted(areas)];
      const double along = std::sqrt(random.uniform());
      const Point p =
          mesh.vertices[a] + along * (mesh.vertices[b] - mesh.vertices[a] +
                                      random.uniform() * (mesh.vertices[c] - mesh.vertices[b]));
      lines += fmt::format("{} {} {}\n", p[0] + 4e6, p[1] + 5e6, p[2]);
    }
    return lines;
  }
};

TEST_F(AnyShape, TheDefaultConfigSortsSoupsAndClouds) {
  for (int i = 0; i < 21; ++i) {
    const TriangleMesh mesh = assembly(i % 3, i);
    folder.write(fmt::format("d/{}/{}.{}", i % 3, i, i % 4 == 0 ? "xyz" : "off"),
                 i % 4 == 0 ? as_cloud(mesh) : encode_off(mesh));
  }
  const std::string brief =
      " --set training.adam.steps=8 --set dictionary.samples=2000 --set dictionary.iterations=5";
  const auto metrics = ask("run shapes --data d --out out --set split.count=1" + brief);
  for (const char* method : {"d2", "unsupervised-metric", "supervised"})
    EXPECT_GT(mean_of(metrics, method), 0.8) << method;
  EXPECT_GE(mean_of(metrics, "supervised"), mean_of(metrics, "unsupervised"));

  const std::string train = "train shapes --data d --set hash.bits=16" + brief;
  EXPECT_THAT(run(train + " --out model").err,
              Says("described by points", "Cross-validation chose the views points"));
  ask(train + " --out again --threads 1");
  EXPECT_EQ(read_bytes(folder / "model"), read_bytes(folder / "again"));
  ask("encode model d --out vectors.npy");
  EXPECT_EQ(matrix("vectors.npy").cols(), 32);
  EXPECT_NEAR(ask("evaluate vectors.npy --labels d")["map"], 1, 1e-9);
  EXPECT_EQ(ask("describe d/0/0.xyz --out described --device cpu")["files"].size(), 1);
  EXPECT_EQ(matrix("described/0.npz:descriptors").cols(), 161);
  EXPECT_NEAR(matrix("described/0.npz:points")(0, 1), 5e6, 5);
}

TEST_F(AnyShape, AnIndexNeedsNoModelAndFindsCopies) {
  // Two of a kind would be near-identical, so three are made taller.
  const auto shape = [](int i) {
    TriangleMesh mesh = assembly(i % 3, i);
    for (Point& point : mesh.vertices) point[1] *= i < 3 ? 2.5 : 1;
    return mesh;
  };
  for (int i = 0; i < 6; ++i) folder.write(fmt::format("d/{}.off", i), encode_off(shape(i)));
  TriangleMesh copy = cracked(quartered(assembly(1, 4), 30), 0.002);
  for (Point& point : copy.vertices) point = 25.4 * rotated(point, {0.6, 0, 0.8}, 1);
  folder.write("copy.off", encode_off(copy));
  folder.write("scan.pts", as_cloud(assembly(0, 3)));
  EXPECT_EQ(ask("index d --out index")["entries"], 6);
  EXPECT_EQ(ask("duplicates index")["groups"].size(), 0);
  const auto found = ask("query index copy.off scan.pts -k 2 --report page.html")["results"];
  EXPECT_EQ(found[0]["matches"][0]["name"], "d/4.off");
  EXPECT_EQ(found[1]["matches"][0]["name"], "d/3.off");
  EXPECT_THAT(read_bytes(folder / "page.html"), Says("scan.pts", "d/4.off", "data:image/png"));

  ask("index copy.off --out index --add");
  EXPECT_EQ(ask("duplicates index")["groups"],
            nlohmann::json::parse(R"([["d/4.off", "copy.off"]])"));
  EXPECT_EQ(ask("duplicates index --distance 2")["groups"][0].size(), 7);
  std::filesystem::remove(folder / "d/4.off");
  ask("query index copy.off --report page.html --overwrite");
  EXPECT_THAT(read_bytes(folder / "page.html"), Says("no mesh is there"));
}

TEST_F(AnyShape, ASpectralModelRefusesWhatHasNoSpectrum) {
  for (int i = 0; i < 9; ++i)
    folder.write(fmt::format("d/{}/{}.off", i % 3, i),
                 encode_off(box({1, 1 + 0.01 * i, 1.0 + i % 3})));
  folder.write("small.toml",
               "mesh.eigenpairs = 8\ndictionary = {atoms = 4, samples = 200}\ntraining.adam.steps "
               "= 4\nsplit.count = 1");
  ask("train small.toml --data d --out model");
  folder.write("d/0/heap.off", encode_off(assembly(0, 0)));
  folder.write("scan.xyz", as_cloud(box({1, 1, 1})));
  EXPECT_THAT(refusal("encode model d scan.xyz --out x.npy"),
              Says("heap.off: is in 5 pieces", "scan.xyz: is a point cloud"));
  EXPECT_THAT(refusal("describe d --config small.toml --out x"), Says("heap.off", "\"points\""));
  EXPECT_THAT(run("run small.toml --data d --out out --set run.methods=shapedna,vq").err,
              Says("heap.off: is in 5 pieces", "shapedna map"));
}

TEST_F(AnyShape, ReadyVectorsTrainAMetric) {
  Matrix<double> rows = blobs(60, 0);
  Random random(1);
  for (Index i = 0; i < 60; ++i) rows(i, 0) = 30 * random.normal();
  for (double& entry : rows.values()) entry += 100;
  folder.write("d/features.npy", encode_npy(rows));
  folder.write("d/labels.txt", blob_labels(60));
  const auto metrics = ask("run shapes --data d --out out");
  EXPECT_LT(mean_of(metrics, "unsupervised"), 0.7);
  EXPECT_GT(mean_of(metrics, "supervised"), 0.9);
  ask("train shapes --data d --out model");
  ask("index model d --out index");
  EXPECT_EQ(ask("query index d/features.npy -k 9")["results"][59]["matches"][8]["label"], "2");
}

}  // namespace taskdict
