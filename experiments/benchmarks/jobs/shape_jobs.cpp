#include <optional>

#include "geometry/mesh/surface.hpp"
#include "geometry/points/points.hpp"
#include "geometry/spectral/eigensolver.hpp"
#include "io/mesh/mesh_file.hpp"
#include "job.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/model.hpp"
#include "learn/shapes/triplets.hpp"

namespace taskdict::benchmarks {
namespace {

ShapeOptions shape_options(const Job& job) {
  ShapeOptions options;
  options.coding.lambda = job.number("lambda1");
  options.coding.lambda2 = job.number("lambda2");
  return options;
}

// The signals as `count` shapes of equal size, whose vertices weigh the same.
std::vector<DescriptorSet> cut_into_shapes(const Matrix<float>& signals, Index count) {
  const Index vertices = signals.rows() / count;
  const std::vector<double> areas(vertices, 1);
  std::vector<DescriptorSet> shapes(count);
  for (Index s = 0; s < count; ++s) {
    const std::vector<Index> rows = numbers_between(s * vertices, (s + 1) * vertices);
    shapes[s] = make_shape(signals.select_rows(rows), areas);
  }
  return shapes;
}

// One row for each entry of L: its row, its column and its value.
Matrix<double> list_entries(const SparseMatrix& matrix) {
  Matrix<double> entries(std::ssize(matrix.values), 3);
  for (Index i = 0; i < matrix.size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      entries(p, 0) = static_cast<double>(i);
      entries(p, 1) = matrix.columns[p];
      entries(p, 2) = matrix.values[p];
    }
  }
  return entries;
}

// The codes' memory is allocated within the time, as the peers' is.
Figures time_codes(const Job& job, Index rows, Index atoms, const std::function<void(View)>& fill) {
  std::optional<DeviceMatrix<>> codes;
  Figures figures = job.medians([&] {
    codes.reset();
    const auto work = [&] { fill(codes.emplace(job.backend(), rows, atoms).view()); };
    return Figures{{"seconds", job.time(work)}};
  });
  if (codes) job.save("codes", codes->download());
  return figures;
}

}  // namespace

Figures code_signals(const Job& job) {
  Backend& backend = job.backend();
  const CodingOptions coding = shape_options(job).coding;
  const DeviceMatrix<> signals(backend, job.matrix("signals"));
  const DeviceMatrix<> dictionary(backend, job.matrix("dictionary"));
  return time_codes(job, signals.rows(), dictionary.rows(), [&](View codes) {
    backend.code(signals.view(), dictionary.view(), coding, Start::cold, codes);
  });
}

Figures unroll_signals(const Job& job) {
  Backend& backend = job.backend();
  const DeviceMatrix<> signals(backend, job.matrix("signals"));
  const DeviceMatrix<> weights(backend, job.matrix("weights"));
  const Network network{weights.view(), job.count("layers")};
  return time_codes(job, signals.rows(), network.atoms(),
                    [&](View codes) { backend.unroll(signals.view(), network, codes); });
}

// Shapes 3t, 3t + 1 and 3t + 2 are a triplet. Each trial replays Adam's steps from the start and
// times the last: the bags, the loss, its gradient, the update, and the codes after the update.
Figures take_steps(const Job& job) {
  Backend& backend = job.backend();
  ShapeOptions options = shape_options(job);
  // Training draws triplets that violate the margin, and no two bags are further apart than this.
  options.loss.margin = 2;
  const auto rate = static_cast<float>(job.number("rate"));
  const std::vector<DescriptorSet> shapes =
      cut_into_shapes(job.matrix("signals"), job.count("shapes"));
  std::vector<Triplet> triplets;
  for (int s = 0; s + 2 < std::ssize(shapes); s += 3) triplets.push_back({s, s + 1, s + 2});

  const Matrix<float> initial = job.matrix("dictionary");
  DeviceMatrix<> dictionary(backend, initial);
  DeviceMatrix<> gradient(backend, initial);
  DeviceMatrix<> mean(backend, initial);
  DeviceMatrix<> square(backend, initial);
  ShapeBatch batch(backend, pointers_to(shapes), initial.rows(), options.coding, options.pooling);
  Figures figures = job.medians([&] {
    dictionary.upload(initial);
    batch.forget_codes();
    batch.code(dictionary.view());
    Figures last;
    for (Index step = 1; step <= job.count("steps"); ++step) {
      const double updating = job.time([&] {
        const TripletLoss loss = triplet_loss(batch.pool(), triplets, options.loss);
        batch.back_propagate(loss.bag_slopes, dictionary.view(), gradient.view());
        const AdamState adam{mean.view(), square.view(), step};
        backend.descend(gradient.view(), rate, &adam, dictionary.view());
      });
      const double coding = job.time([&] { batch.code(dictionary.view()); });
      last = {{"seconds", updating + coding}, {"coding_seconds", coding}};
    }
    return last;
  });
  job.save("dictionary", dictionary.download());
  job.save("codes", batch.codes().download());
  return figures;
}

Figures encode_collection(const Job& job) {
  BagModel model;
  model.options = shape_options(job);
  model.dictionary = job.matrix("dictionary");
  const std::vector<DescriptorSet> shapes =
      cut_into_shapes(job.matrix("signals"), job.count("shapes"));
  return job.median_time([&] { encode_shapes(job.backend(), model, pointers_to(shapes)); });
}

Figures learn_atoms(const Job& job) {
  const std::vector<DescriptorSet> shapes = cut_into_shapes(job.matrix("signals"), 1);
  ShapeOptions options = shape_options(job);
  options.dictionary.method = ShapeMethod::unsupervised;
  options.dictionary.atoms = job.count("atoms");
  options.dictionary.samples = shapes.front().descriptors.rows();
  options.dictionary.iterations = job.count("passes");
  const Random random(job.count("seed"));
  TrainedBagModel trained;
  Figures figures = job.median_time([&] {
    trained = train_shape_model({pointers_to(shapes), {}}, options, random, {job.backend()});
  });
  job.save("dictionary", trained.model.dictionary);
  return figures;
}

// Also saves the matrices, so that the peer solves the very same problem.
Figures solve_eigenproblem(const Job& job) {
  Repairs repairs;
  const Laplacian laplacian =
      cotangent_laplacian(prepare_surface(read_mesh(job.text("mesh")), repairs).mesh);
  std::vector<double> values;
  Figures figures =
      job.median_time([&] { values = lowest_eigenpairs(laplacian, job.count("pairs")).values; });
  job.save("eigenvalues", Matrix<double>(1, std::ssize(values), values));
  job.save("areas", Matrix<double>(1, std::ssize(laplacian.areas), laplacian.areas));
  job.save("stiffness", list_entries(laplacian.stiffness));
  return figures;
}

Figures describe_by_points(const Job& job) {
  Backend& backend = job.backend();
  const TriangleMesh mesh = read_mesh(job.text("mesh"));
  return job.median_time([&] {
    const PointSample sample = sample_points(mesh);
    DeviceMatrix<> pairs(backend, sample.keys, PointPairs::columns);
    backend.count_pairs(DeviceMatrix<>(backend, sample.points).view(), pairs.view());
    point_descriptors(sample, pairs.download());
  });
}

}  // namespace taskdict::benchmarks
