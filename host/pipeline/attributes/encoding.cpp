#include "pipeline/attributes/encoding.hpp"
#include "core/error.hpp"
#include "io/array/array_writers.hpp"
#include "io/array/headings.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"
#include "learn/predict/probabilities.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/row_names.hpp"
#include "search/packing.hpp"

namespace taskdict {
namespace {

void encode_blocks(const BinaryModel& model, const OpenMatrix& features, const Run& run,
                   const std::function<void(const Bits&)>& take, Matrix<float>* vectors) {
  constexpr Index block = FeatureEncoder::block_rows;
  if (features.rows() == 0) return;
  const FeatureEncoder encoder = with_error_context(features.source(), [&] {
    return FeatureEncoder(run.backend, model, features.rows(), vectors != nullptr);
  });
  Matrix<float> storage;
  Matrix<float> part;
  for (Index first = 0; first < features.rows(); first += block) {
    const ConstView rows = features.view(first, std::min(block, features.rows() - first),
                                         model.schema.origin, storage);
    take(with_error_context(features.source(), [&] {
      return encoder.encode(rows, vectors != nullptr ? &part : nullptr);
    }));
    if (vectors != nullptr) {
      if (first == 0) {
        Matrix<float> room(features.rows(), part.cols());
        *vectors = vectors->rows() == 0 ? std::move(room) : stacked(*vectors, room);
      }
      std::ranges::copy(part.values(),
                        vectors->view().row(vectors->rows() - features.rows() + first));
    }
    features.release_pages();
  }
}

}  // namespace

void conform_features(OpenMatrix& matrix, const FeatureSchema& schema, const std::string& name,
                      const Run& run) {
  if (const std::vector<Index>& hollow = matrix.notes().hollow_lines; !hollow.empty()) {
    run.warn("{}: {} row(s) of empty cells get no row in the output; the first is line {}",
             matrix.source(), hollow.size(), hollow.front());
  }
  conform(matrix, schema, name, run.monitor);
}

Path feature_file(const Path& source) {
  std::error_code error;
  return is_directory(source, error) ? source / FeatureFiles().features : source;
}

OpenMatrix open_features(const std::string& source, const FeatureSchema& schema,
                         const std::string& name, const Run& run) {
  if (is_mesh_file(source) && !may_hold_matrix(source))
    throw input_error("{}: is a mesh, but {} takes rows of features", source, name);
  OpenMatrix features(feature_file(source));
  conform_features(features, schema, name, run);
  return features;
}

Bits encode_rows(const BinaryModel& model, const OpenMatrix& features, const Run& run,
                 Matrix<float>* vectors) {
  Bits codes(features.rows(), model.bits());
  Word* next = codes.words().data();
  encode_blocks(
      model, features, run,
      [&](const Bits& block) { next = std::ranges::copy(block.words().values(), next).out; },
      vectors);
  return codes;
}

Words encode_files(const BinaryModel& model, const std::string& name,
                   std::span<const std::string> sources, const Run& run,
                   const std::function<void(const Bits&)>& take, Matrix<float>* vectors) {
  Words names;
  Index rows = 0;
  for (const std::string& source : sources) {
    const OpenMatrix features = open_features(source, model.schema, name, run);
    encode_blocks(model, features, run, take, vectors);
    rows += features.rows();
    const auto& columns = features.notes().row_names;
    if (!columns.empty()) names.insert(names.end(), columns.back().begin(), columns.back().end());
  }
  return std::ssize(names) == rows ? names : Words();
}

Index write_codes(const BinaryModel& model, const std::string& name,
                  std::span<const std::string> sources, bool packed, const Output& output,
                  const Run& run) {
  check_output(output.path, output.overwrite);
  DenseWriter<std::uint8_t> writer(output.path,
                                   packed ? block_count(model.bits(), 8) : model.bits());
  const Words names = encode_files(model, name, sources, run, [&](const Bits& codes) {
    writer.append((packed ? packed_bytes : unpacked_bytes)(codes));
  });
  write_named_rows(output, writer.finish(), {names});
  return writer.rows();
}

Index write_predictions(const BinaryModel& model, const std::string& name,
                        std::span<const std::string> sources, const PredictionFormat& format,
                        const Output& output, const Run& run) {
  if (format.atoms > 0)
    throw input_error("{}: is not a classifier model, which --explain needs", name);
  require_predictor(model, name);
  if (format.probabilities) require_probabilities(model, name);
  check_output(output.path, output.overwrite);
  Spool file(output.path);
  if (format.probabilities) file.append(probability_heading(model.predictor.names));
  Index rows = 0;
  encode_files(model, name, sources, run, [&](const Bits& codes) {
    file.append(format.probabilities
                    ? probability_lines(probabilities(model.predictor, codes))
                    : answer_lines(predict(model.predictor, codes), model.schema.score_origin));
    rows += codes.rows();
  });
  write_output(output.path, file, output.overwrite);
  return rows;
}

std::string score_text(float score, double origin) {
  return origin == 0 ? fmt::format("{}", score) : fmt::format("{}", origin + score);
}

std::string answer_lines(const TargetSet& answers, double score_origin) {
  std::string lines;
  for (const float score : answers.scores) lines += score_text(score, score_origin) + '\n';
  for (Index i = 0; i < std::ssize(answers.labels); ++i) lines += answers.joined_labels(i) + '\n';
  return lines;
}

std::string probability_heading(const Words& names) {
  std::string line;
  for (const std::string& name : names) line += csv_cell(name) + ',';
  line.back() = '\n';
  return line;
}

std::string probability_lines(const Matrix<float>& probabilities) {
  std::string lines;
  for (Index i = 0; i < probabilities.rows(); ++i) {
    for (const float value : probabilities.row(i)) lines += fmt::format("{:.6g},", value);
    lines.back() = '\n';
  }
  return lines;
}

void require_predictor(const BinaryModel& model, const std::string& name) {
  if (model.predictor.kind != TargetKind::none) return;
  throw input_error(
      "{}: was trained without labels, scores or classifier.clusters, so it predicts nothing",
      name);
}

void require_probabilities(const BinaryModel& model, const std::string& name) {
  require_predictor(model, name);
  if (model.predictor.temperature > 0) return;
  if (model.predictor.kind == TargetKind::scores || model.options.predictor.clusters > 0)
    throw input_error("{}: predicts scores or clusters, which have no probabilities", name);
  throw input_error("{}: is from an earlier release, and has no probabilities; train it again",
                    name);
}

}  // namespace taskdict
