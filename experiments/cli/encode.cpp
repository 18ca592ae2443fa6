// The commands that apply a model or a dictionary.
#include "cli/commands.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/npy.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/coding.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/row_names.hpp"
#include "pipeline/shapes/encoding.hpp"
#include "pipeline/shapes/listing.hpp"
#include "search/packing.hpp"

namespace taskdict::commands {
namespace {

template <class T>
Json write_rows(const Matrix<T>& rows, const RowNames& names, const Arguments& arguments,
                const Run& run) {
  write_named_rows(arguments.out, encode_npy(rows), names);
  return {{"out", arguments.out.path},
          {"rows", rows.rows()},
          {"columns", rows.cols()},
          {"device", run.backend.name()}};
}

Outcome write_bits(const Bits& codes, const Words& names, const Arguments& arguments,
                   const Run& run) {
  Json json = write_rows((arguments.packed ? packed_bytes : unpacked_bytes)(codes), {names},
                         arguments, run);
  json["bits"] = codes.cols();
  return {json, fmt::format("Wrote {} codes of {} bits to {}\n", codes.rows(), codes.cols(),
                            arguments.out.path)};
}

Outcome encode_shape_files(const BagModel& model, const Arguments& arguments, const Run& run) {
  const bool binary = arguments.binary || arguments.packed;
  if (binary) require_hash(model, arguments.model);
  check_output(arguments.out.path, arguments.out.overwrite);
  const ShapeInputs inputs = inputs_for(model, arguments.inputs, arguments.reading, run);
  check_apart(std::array{Path(arguments.out.path)}, inputs.paths());
  const auto [bags, codes] = encode_shapes(model, arguments.model, inputs, run);
  if (!run.leads()) return {};

  Words names;
  for (const Path& path : inputs.shapes().front().is_file() ? inputs.paths() : std::vector<Path>())
    names.push_back(absolute(path).lexically_normal());
  Outcome outcome = binary ? write_bits(codes, names, arguments, run)
                           : Outcome{write_rows(bags, {names, model.distance()}, arguments, run),
                                     fmt::format("Wrote {} x {} bags to {}\n", bags.rows(),
                                                 bags.cols(), arguments.out.path)};
  for (const ShapeRef& shape : inputs.shapes())
    outcome.json["inputs"].push_back(shape.path.string());
  outcome.json["skipped"] = inputs.skipped();
  outcome.text.insert(0, left_out_note(inputs.skipped()));
  return outcome;
}

EncodedRows encode_feature_files(const BinaryModel& model, const Arguments& arguments,
                                 const Run& run) {
  check_output(arguments.out.path, arguments.out.overwrite);
  return encode_files(model, arguments.model, arguments.inputs, run);
}

}  // namespace

Outcome encode(const Arguments& arguments, const Run& run) {
  const StoredModel stored = read_model(arguments.model);
  if (stored.task == Task::shapes)
    return encode_shape_files(to_bag_model(stored, arguments.model), arguments, run);
  const BinaryModel model = to_binary_model(stored, arguments.model);
  const auto [codes, names] = encode_feature_files(model, arguments, run);
  return write_bits(codes, names, arguments, run);
}

Outcome predict(const Arguments& arguments, const Run& run) {
  const BinaryModel model = to_binary_model(read_model(arguments.model), arguments.model);
  require_predictor(model, arguments.model);
  const Bits codes = encode_feature_files(model, arguments, run).codes;
  const TargetSet answers = taskdict::predict(model.predictor, codes);

  std::string lines;
  const double origin = model.schema.score_origin;
  for (const float score : answers.scores)
    lines += origin == 0 ? fmt::format("{}\n", score) : fmt::format("{}\n", origin + score);
  for (Index i = 0; i < std::ssize(answers.labels); ++i) lines += answers.joined_labels(i) + '\n';
  write_output(arguments.out.path, lines, arguments.out.overwrite);
  return {{{"out", arguments.out.path}, {"rows", codes.rows()}, {"device", run.backend.name()}},
          fmt::format("Wrote {} predictions to {}\n", codes.rows(), arguments.out.path)};
}

Outcome code(const Arguments& arguments, const Run& run) {
  // A model brings its own settings, which the flags may change.
  BagModel stored;
  if (is_model_file(arguments.dictionary)) {
    stored = to_bag_model(read_model(arguments.dictionary), arguments.dictionary);
  } else {
    stored.dictionary = read_matrix<float>(arguments.dictionary);
  }
  SparseModel model = {stored.dictionary, stored.options.coding, stored.filters};
  KeyTable keys;
  bind_keys(keys, model.options);
  for (const std::string& assignment : arguments.assignments) apply_assignment(keys, assignment);

  check_output(arguments.out.path, arguments.out.overwrite);
  const Matrix<float> signals = read_signals(arguments.input, model, arguments.dictionary, run);
  double residual = 0;
  const auto [codes, seconds] = code_rows(model, signals, arguments.input, run, &residual);
  const double nonzeros =
      static_cast<double>(codes.size() - std::ranges::count(codes.values(), 0.0F)) / codes.rows();
  Json json = write_rows(codes, {}, arguments, run);
  json.update(
      {{"mean_nonzeros", nonzeros}, {"optimality_residual", residual}, {"solve_seconds", seconds}});
  return {json, fmt::format("Wrote {} x {} codes to {}\nmean_nonzeros        {:.2f}\n"
                            "optimality_residual  {:.1e}\nsolve_seconds        {:.4f} on {}\n",
                            codes.rows(), codes.cols(), arguments.out.path, nonzeros, residual,
                            seconds, run.backend.name())};
}

}  // namespace taskdict::commands
