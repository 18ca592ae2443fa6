#include <cstring>

#include "backend/code_search.hpp"
#include "job.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict::benchmarks {
namespace {

// The file holds nothing but the entries.
template <class T>
Matrix<T> read_raw(const Path& path, Index columns) {
  const std::string bytes = read_bytes(path);
  Matrix<T> matrix(std::ssize(bytes) / Index{sizeof(T)} / columns, columns);
  std::memcpy(matrix.data(), bytes.data(), matrix.size() * sizeof(T));
  return matrix;
}

template <class Queries>
Figures time_search(const Job& job, const Queries& queries) {
  const auto codes = read_raw<std::uint8_t>(job.text("codes"), job.count("bits") / 8);
  Neighbours<float> nearest;
  Figures figures = job.median_time(
      [&] { nearest = nearest_codes(job.backend(), queries, codes, job.count("nearest")); });
  job.save("distances", nearest.distances.cast<double>());
  job.save("rows", nearest.rows.cast<double>());
  return figures;
}

}  // namespace

// The samples have been preprocessed.
Figures encode_bits(const Job& job) {
  const BinaryModel model = to_binary_model(read_model(job.text("model")), job.text("model"));
  const BinaryEncoder& encoder = model.encoder;
  const Matrix<float> samples = job.matrix("samples");
  Bits codes;
  Figures figures =
      job.median_time([&] { codes = encode_samples(job.backend(), encoder, samples); });
  job.save("codes", codes.unpacked());
  figures["ridge"] = encoder.ridge;
  return figures;
}

Figures preprocess_features(const Job& job) {
  const BinaryModel model = to_binary_model(read_model(job.text("model")), job.text("model"));
  Matrix<float> samples;
  Figures figures = job.median_time([&] {
    samples = preprocess(job.backend(), model.preprocessor, model.options.preprocess,
                         job.matrix("features"));
  });
  job.save("samples", samples);
  return figures;
}

Figures search_codes(const Job& job) {
  return time_search(job, read_raw<std::uint8_t>(job.text("queries"), job.count("bits") / 8));
}

Figures search_by_weights(const Job& job) {
  const Matrix<int> weights = read_raw<int>(job.text("weights"), job.count("bits") + 1);
  const Matrix<float> scales = read_raw<float>(job.text("scales"), 1);
  return time_search(job, WeightedQueries{weights, scales.data()});
}

}  // namespace taskdict::benchmarks
