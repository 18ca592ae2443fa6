#include "pipeline/dictionary.hpp"
#include "core/message.hpp"
#include "core/row_partition.hpp"
#include "core/stopwatch.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/open_matrix.hpp"
#include "io/store/fingerprint.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/model_output.hpp"

namespace taskdict {
namespace {

SignalSource own_rows(const OpenMatrix& file, Index first, Index count) {
  return {count, file.cols(), [&file, first](std::span<const Index> rows) {
            Matrix<float> selected(std::ssize(rows), file.cols());
            Matrix<float> storage;
            for (Index i = 0; i < selected.rows(); ++i) {
              std::copy_n(file.view(first + rows[i], 1, {}, storage).data, file.cols(),
                          selected.row(i).data());
              // The system maps far more than a row each time.
              if (i % 128 == 127 || i + 1 == selected.rows()) file.release_pages();
            }
            return selected;
          }};
}

// A sum over the rows, so that it does not depend on the ranks. It also finds what is not finite.
std::uint64_t fingerprint_of_rows(const OpenMatrix& file, Index first, Index end, const Run& run) {
  const Index block = block_count(1 << 22, file.cols());
  run.monitor.begin("reading", block_count(end - first, block));
  std::uint64_t own = 0;
  for (Matrix<float> storage; first < end; first += block) {
    const ConstView rows = file.view(first, std::min(block, end - first), {}, storage);
    for (Index i = 0; i < rows.rows; ++i)
      own += Fingerprint().add(first + i).add(std::span(rows.row(i), rows.cols)).value();
    file.release_pages();
    run.monitor.advance("");
  }
  Message message;
  message.put(own);
  std::uint64_t total = 0;
  for (std::string& bytes : run.ranks.gather(message.bytes))
    total += Message{std::move(bytes)}.take<std::uint64_t>();
  return total;
}

}  // namespace

DictionaryTraining fit_dictionary(const SignalSource& signals, const std::string& name,
                                  const JobConfig& config, const Run& run) {
  const OnlineOptions& options = config.dictionary;
  const Index total = RowPartition(signals.rows, run.ranks).total();
  if (total < options.atoms) {
    throw input_error("{}: has {} rows, and dictionary.atoms = {} needs at least as many", name,
                      total, options.atoms);
  }
  const Stopwatch stopwatch;
  auto [dictionary, objectives, unused] = learn_online(signals, options, Random(config.seed), run);
  if (unused > 0) {
    run.warn(
        "{} of the {} atoms were in none of the codes that were checked; lower dictionary.atoms or "
        "coding.lambda",
        unused, options.atoms);
  }
  return {{options, std::move(dictionary)}, std::move(objectives), total, stopwatch.seconds()};
}

DictionaryTraining train_dictionary(const Path& data, const JobConfig& config, const Output& output,
                                    const Run& run) {
  std::error_code absent;
  Path source = is_directory(data, absent) ? data / config.feature_protocol.files.features : data;
  if (!exists(MatrixSource(source).path, absent) && is_directory(data / "train", absent)) {
    source = data / "train" / config.feature_protocol.files.features;
    run.note("Learning from {} alone.", source.string());
  }
  const ModelOutput model_file(output, run);
  model_file.check_apart_from({&source, 1});
  OpenMatrix file(source);
  const FeatureSchema schema = choose_features(file, {}, {.kept = "", .may_shift = false},
                                               run.leads() ? run.monitor : no_monitor());

  const Index first = run.ranks.first_of(run.ranks.own(), file.rows());
  const Index end = run.ranks.first_of(run.ranks.own() + 1, file.rows());
  DictionaryTraining training;
  model_file.train(config, fingerprint_of_rows(file, first, end, run), [&](const Run& resumable) {
    training = fit_dictionary(own_rows(file, first, end - first), source, config, resumable);
    training.model.schema = schema;
    return to_stored(training.model);
  });
  return training;
}

}  // namespace taskdict
