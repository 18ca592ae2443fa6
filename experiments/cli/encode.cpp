// The commands that apply a model or a dictionary.
#include "cli/commands.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/npy.hpp"
#include "io/text.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/classifier.hpp"
#include "pipeline/coding.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/row_names.hpp"
#include "pipeline/shapes/encoding.hpp"
#include "pipeline/shapes/listing.hpp"
#include "search/packing.hpp"

namespace taskdict::commands {
namespace {

Json written(Index rows, Index cols, const Arguments& arguments, const Run& run) {
  return {{"out", arguments.out.path},
          {"rows", rows},
          {"columns", cols},
          {"device", run.backend.name()}};
}

template <class T>
Json write_rows(const Matrix<T>& rows, const RowNames& names, const Arguments& arguments,
                const Run& run) {
  write_named_rows(arguments.out, encode_npy(rows), names);
  return written(rows.rows(), rows.cols(), arguments, run);
}

Outcome bits_written(Index rows, Index bits, const Arguments& arguments, const Run& run) {
  Json json = written(rows, arguments.packed ? block_count(bits, 8) : bits, arguments, run);
  json["bits"] = bits;
  return {json, fmt::format("Wrote {} codes of {} bits to {}\n", rows, bits, arguments.out.path)};
}

Outcome write_bits(const Bits& codes, const Words& names, const Arguments& arguments,
                   const Run& run) {
  write_rows((arguments.packed ? packed_bytes : unpacked_bytes)(codes), {names}, arguments, run);
  return bits_written(codes.rows(), codes.cols(), arguments, run);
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

Outcome write_sparse_codes(const SparseModel& model, const std::string& name, const Words& sources,
                           const Arguments& arguments, const Run& run) {
  const auto [rows, entries, residual, seconds] =
      code_files(model, name, sources, arguments.out, run);
  const double nonzeros = static_cast<double>(entries) / static_cast<double>(rows);
  Json json = written(rows, model.dictionary.rows, arguments, run);
  json.update(
      {{"mean_nonzeros", nonzeros}, {"optimality_residual", residual}, {"solve_seconds", seconds}});
  return {json, fmt::format("Wrote {} x {} codes to {}\nmean_nonzeros        {:.2f}\n"
                            "optimality_residual  {:.1e}\nsolve_seconds        {:.4f} on {}\n",
                            rows, model.dictionary.rows, arguments.out.path, nonzeros, residual,
                            seconds, run.backend.name())};
}

}  // namespace

Outcome encode(const Arguments& arguments, const Run& run) {
  const StoredModel stored = read_model(arguments.model);
  if (stored.task == Task::shapes)
    return encode_shape_files(to_bag_model(stored, arguments.model), arguments, run);
  if (stored.task != Task::attributes) {
    if (arguments.binary || arguments.packed) {
      throw input_error("{}: is a {} model, whose codes are not bits", arguments.model,
                        name_of(stored.task, task_names()));
    }
    return write_sparse_codes(DictionaryFile(arguments.model).model(), arguments.model,
                              arguments.inputs, arguments, run);
  }
  const BinaryModel model = to_binary_model(stored, arguments.model);
  const Index rows =
      write_codes(model, arguments.model, arguments.inputs, arguments.packed, arguments.out, run);
  return bits_written(rows, model.bits(), arguments, run);
}

Outcome predict(const Arguments& arguments, const Run& run) {
  const std::string& name = arguments.model;
  const StoredModel stored = read_model(name);
  if (const std::string ending = extension_of(arguments.out.path);
      ending == ".npy" || ending == ".npz")
    throw input_error("{}: predict writes text; name it .txt or .csv", arguments.out.path);
  if (arguments.explain > 0 && arguments.probabilities)
    throw input_error("--explain and --probabilities write different tables; give one of them");
  const auto write = [&](const auto& model) {
    return write_predictions(model, name, arguments.inputs,
                             {arguments.probabilities, arguments.explain}, arguments.out, run);
  };
  const Index rows = stored.task == Task::classifier ? write(to_classifier_model(stored, name))
                                                     : write(to_binary_model(stored, name));
  return {{{"out", arguments.out.path}, {"rows", rows}, {"device", run.backend.name()}},
          fmt::format("Wrote {} predictions to {}\n", rows, arguments.out.path)};
}

Outcome code(const Arguments& arguments, const Run& run) {
  // A model brings its own settings, which the flags may change.
  DictionaryFile file(arguments.dictionary);
  KeyTable keys;
  bind_keys(keys, file.options);
  for (const std::string& assignment : arguments.assignments) apply_assignment(keys, assignment);
  return write_sparse_codes(file.model(), arguments.dictionary, {arguments.input}, arguments, run);
}

}  // namespace taskdict::commands
