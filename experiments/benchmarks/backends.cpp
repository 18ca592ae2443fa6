// Times the shape method's jobs on the CPU and, where there is one, on the GPU.
//
//   taskdict_benchmarks MESH_FOLDER [Google Benchmark's flags]
#include <benchmark/benchmark.h>

#include <cstdio>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "devices/devices.hpp"
#include "files/mesh_file.hpp"
#include "files/shape_files.hpp"
#include "shapes/batch.hpp"
#include "shapes/loading.hpp"
#include "shapes/model.hpp"
#include "shapes/triplets.hpp"

namespace taskdict {
namespace {

constexpr Index most_meshes = 25;
// The paper's step: 25 triplets, of meshes with 4,500 faces.
constexpr int step_triplets = 25;
constexpr Index step_vertices = 2250;

struct Workload {
  Path first_mesh;
  ShapeOptions options;
  std::vector<Shape> shapes;  ///< Three for each triplet.
  Index vertices = 0;
  Matrix<float> dictionary;
};

Workload prepare(const Path& folder) {
  const std::vector<std::string> names = ShapeFiles(folder).names();
  if (names.empty()) throw InputError("{}: holds no meshes", folder.string());
  Workload work;
  work.first_mesh = folder / names.front();
  work.options.dictionary.method = ShapeMethod::unsupervised;

  std::vector<Shape> whole(std::min(most_meshes, std::ssize(names)));
  parallel_for(std::ssize(whole), [&](Index i) {
    whole[i] = load_shape(folder / names[i * names.size() / whole.size()], work.options, {});
  });
  Random random(0);
  for (int i = 0; i < 3 * step_triplets; ++i) {
    work.shapes.push_back(sample_vertices(whole[i % whole.size()], step_vertices, random));
    work.vertices += work.shapes.back().descriptors.rows();
  }
  Progress quiet;
  work.dictionary = train_shape_model(*make_backend(Device::cpu), {pointers_to(whole), {}},
                                      work.options, random, quiet)
                        .model.dictionary;
  return work;
}

/// The workload on a device, with the calls that a training step makes.
class Step {
 public:
  Step(Backend& backend, const Workload& work)
      : backend_(backend),
        work_(work),
        dictionary_(backend, work.dictionary),
        gradient_(backend, work.dictionary),
        mean_(backend, work.dictionary),
        square_(backend, work.dictionary),
        batch_(backend, pointers_to(work.shapes), work.dictionary.rows(), work.options.coding,
               work.options.pooling) {
    for (int t = 0; t < step_triplets; ++t) triplets_.push_back({3 * t, 3 * t + 1, 3 * t + 2});
    code();
  }

  void code() {
    batch_.code(dictionary_.view());
    backend_.synchronise();
  }

  void forget_codes() { batch_.forget_codes(); }

  /// Always Adam's first step, in which every entry moves by the whole rate, and alternately down
  /// and up, so that the problem stays the same however often it is timed.
  void update(float rate) {
    const Loss loss = triplet_loss(batch_.pool(), triplets_, work_.options.loss);
    batch_.back_propagate(loss.bag_slopes, dictionary_.view(), gradient_.view());
    const AdamState adam{mean_.view(), square_.view(), 1};
    direction_ = -direction_;
    backend_.descend(gradient_.view(), direction_ * rate, &adam, dictionary_.view());
    backend_.synchronise();
  }

 private:
  Backend& backend_;
  const Workload& work_;
  DeviceMatrix<> dictionary_;
  DeviceMatrix<> gradient_;
  DeviceMatrix<> mean_;
  DeviceMatrix<> square_;
  Batch batch_;
  std::vector<Triplet> triplets_;
  float direction_ = -1;
};

// Times `timed`, each time after `untimed`. An item is a vertex.
void add_job(const std::string& name, Backend& backend, const Workload& work,
             const std::function<void(Step&)>& untimed, const std::function<void(Step&)>& timed) {
  const auto run = [&backend, &work, untimed, timed](benchmark::State& state) {
    Step step(backend, work);
    while (state.KeepRunning()) {
      state.PauseTiming();
      untimed(step);
      state.ResumeTiming();
      timed(step);
    }
    state.SetItemsProcessed(state.iterations() * work.vertices);
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMillisecond);
}

void add_jobs(const std::string& device, Backend& backend, const Workload& work) {
  add_job(device + "/codes/cold", backend, work, &Step::forget_codes, &Step::code);
  for (const float rate : {0.0005F, 0.003F}) {
    const auto update = [rate](Step& step) { step.update(rate); };
    const auto whole_step = [rate](Step& step) {
      step.code();
      step.update(rate);
    };
    add_job(fmt::format("{}/codes/after_step:{}", device, rate), backend, work, update,
            &Step::code);
    add_job(
        fmt::format("{}/training_step:{}", device, rate), backend, work, [](Step&) {}, whole_step);
  }
}

void run_benchmarks(const Path& folder) {
  const Workload work = prepare(folder);
  const auto describe_one = [mesh = read_mesh(work.first_mesh)](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(describe(mesh, DescribeOptions()));
  };
  benchmark::RegisterBenchmark("cpu/describe", describe_one)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);

  const std::unique_ptr<Backend> cpu = make_backend(Device::cpu);
  add_jobs("cpu", *cpu, work);
  std::unique_ptr<Backend> gpu;
  try {
    gpu = make_backend(Device::cuda);
    add_jobs("cuda", *gpu, work);
    benchmark::AddCustomContext("gpu", gpu->name());
  } catch (const InputError& error) {
    benchmark::AddCustomContext("gpu", error.what());
  }
  benchmark::AddCustomContext("threads", std::to_string(thread_count()));
  benchmark::AddCustomContext("vertices", std::to_string(work.vertices));
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace taskdict

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::fputs("usage: taskdict_benchmarks MESH_FOLDER [--benchmark_filter=REGEX ...]\n", stderr);
    return 2;
  }
  try {
    taskdict::run_benchmarks(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
