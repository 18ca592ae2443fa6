#include <cstring>

#include "job.hpp"
#include "learn/attributes/model.hpp"
#include "search/nearest.hpp"

namespace taskdict::benchmarks {
namespace {

// The file holds nothing but the words.
Matrix<Word> read_words(const Path& path, Index bits) {
  const std::string bytes = read_bytes(path);
  Matrix<Word> words(std::ssize(bytes) / Index{sizeof(Word)} / words_for(bits), words_for(bits));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Word));
  return words;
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
  const Matrix<Word> queries = read_words(job.text("queries"), job.count("bits"));
  const Matrix<Word> codes = read_words(job.text("codes"), job.count("bits"));
  NearestCodes nearest;
  Figures figures = job.median_time(
      [&] { nearest = nearest_codes(queries.view(), codes.view(), job.count("nearest")); });
  job.save("distances", nearest.distances.cast<double>());
  job.save("rows", nearest.rows.cast<double>());
  return figures;
}

}  // namespace taskdict::benchmarks
