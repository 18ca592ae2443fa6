// Jobs whose signals and results are in the host's memory, as a caller of the library has them.
#include "io/array/array_writers.hpp"
#include "job.hpp"
#include "learn/dictionary/online.hpp"
#include "learn/dictionary/sparse_coding.hpp"

namespace taskdict::benchmarks {

// The time includes the dictionary's preparation.
Figures code_sparsely(const Job& job) {
  const Matrix<float> signals = job.matrix("signals");
  const Matrix<float> dictionary = job.matrix("dictionary");
  const CodingOptions options = {job.number("lambda1"), job.number("lambda2")};
  CsrMatrix codes;
  Figures figures = job.median_time(
      [&] { codes = HostCoder(job.backend(), dictionary, options).sparse_codes(signals); });
  const Path file = Path(job.text("out")) / "codes.npz";
  SparseWriter writer(file, codes.cols);
  writer.append(codes);
  write_bytes(file, writer.finish());
  return figures;
}

Figures learn_in_batches(const Job& job) {
  const Matrix<float> signals = job.matrix("signals");
  const OnlineOptions options = {.atoms = job.count("atoms"),
                                 .epochs = job.count("epochs"),
                                 .coding = {job.number("lambda1"), job.number("lambda2")}};
  OnlineDictionary learnt;
  Figures figures = job.median_time(
      [&] { learnt = learn_online(rows_of(signals), options, Random(0), {job.backend()}); });
  job.save("dictionary", learnt.dictionary);
  return figures;
}

// The calls of the PyTorch layer, on tensors that are on the device. Each prepares the dictionary.
Figures run_both_passes(const Job& job) {
  Backend& backend = job.backend();
  const DeviceMatrix<> signals(backend, job.matrix("signals"));
  const DeviceMatrix<> dictionary(backend, job.matrix("dictionary"));
  const DeviceMatrix<> slopes(backend, job.matrix("slopes"));
  const CodingOptions options = {job.number("lambda1"), job.number("lambda2")};
  DeviceMatrix<> codes(backend, signals.rows(), dictionary.rows());
  DeviceMatrix<> gradient(backend, dictionary.rows(), dictionary.cols());
  DeviceMatrix<> signal_slopes(backend, signals.rows(), signals.cols());
  Figures figures = job.median_time([&] {
    backend.code(signals.view(), dictionary.view(), options, Start::cold, codes.view());
    backend.prepare(dictionary.view(), options)
        ->back_propagate(signals.view(), codes.view(), slopes.view(), gradient.view(),
                         signal_slopes.view());
  });
  job.save("codes", codes.download());
  job.save("gradient", gradient.download());
  return figures;
}

}  // namespace taskdict::benchmarks
