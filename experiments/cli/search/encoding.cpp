#include "cli/search/encoding.hpp"

#include <fmt/format.h>

#include "cli/features/rows.hpp"
#include "cli/shapes/encode.hpp"
#include "core/error.hpp"
#include "io/dataset/labels.hpp"
#include "io/text.hpp"
#include "learn/attributes/model.hpp"
#include "learn/shapes/model.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

EncodedInputs shape_entries(Backend& backend, const BagModel& model, const Arguments& arguments,
                            Console& console) {
  if (!arguments.names.empty()) {
    throw input_error("--names is for rows of features; a shape is named by its path");
  }
  auto [shapes, bags, codes, skipped] = encode_shape_files(backend, model, arguments, console);
  EncodedInputs encoded;
  encoded.entries = {{}, {}, std::move(codes), std::move(bags)};
  encoded.skipped = std::move(skipped);
  for (const ShapeEntry& shape : shapes) {
    encoded.entries.names.push_back(shape.path.lexically_normal());
    encoded.entries.labels.push_back(shape.label);
  }
  return encoded;
}

// All empty, unless the source is a folder with a label file.
Words labels_of_rows(const Path& source, Index rows) {
  const Path file = source / FeatureFiles().labels;
  Words labels(rows);
  if (std::error_code error; !std::filesystem::exists(file, error)) return labels;
  const TargetSet targets = read_labels_for(file, {rows, rows});
  if (std::ssize(targets.labels) != rows) {
    throw input_error("{}: has labels for {} samples, but the features beside it are of {}",
                      file.string(), targets.labels.size(), rows);
  }
  for (Index i = 0; i < rows; ++i) {
    for (const int label : targets.labels[i]) {
      labels[i].append(labels[i].empty() ? "" : ",").append(targets.names[label]);
    }
  }
  return labels;
}

Words read_row_names(const Path& file) {
  const std::string text = read_text(file);
  Words names;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size() - 1);
    if (names.emplace_back(trim(rest.substr(0, end + 1))).empty()) {
      throw input_error("{}: name {} is empty", file.string(), names.size());
    }
    rest.remove_prefix(end + 1);
  }
  return names;
}

// A folder and its features.npy give their rows the same names.
void add_rows(Entries& entries, const Bits& codes, Path source) {
  std::ranges::move(labels_of_rows(source, codes.rows()), std::back_inserter(entries.labels));
  if (std::error_code error; is_directory(source, error)) source /= FeatureFiles().features;
  const std::string file = source.lexically_normal();
  for (Index i = 0; i < codes.rows(); ++i) entries.names.push_back(fmt::format("{}#{}", file, i));
  entries.codes = {stacked(entries.codes.words(), codes.words()), codes.cols()};
  entries.vectors = {entries.size(), 0};
}

EncodedInputs feature_entries(Backend& backend, const BinaryModel& model,
                              const Arguments& arguments, Console& console) {
  Words names = arguments.names.empty() ? Words() : read_row_names(arguments.names);
  EncodedInputs encoded;
  encoded.entries.codes = {0, model.encoder.usage.cols()};
  Words errors;
  Arguments one = arguments;
  for (const std::string& source : arguments.inputs) {
    one.inputs = {source};
    try {
      add_rows(encoded.entries, encode_files(backend, model, one, console), source);
    } catch (const InputError& error) {
      if (arguments.inputs.size() == 1) throw;
      errors.emplace_back(error.what());
      encoded.skipped.push_back({{"file", source}, {"error", error.what()}});
    }
  }
  const Index rows = encoded.entries.size();
  if (!errors.empty() && (!arguments.skip_bad || rows == 0)) {
    throw input_error("{} of {} files cannot be used{}:\n  {}", errors.size(),
                      arguments.inputs.size(), rows == 0 ? "" : " (--skip-bad leaves them out)",
                      fmt::join(errors, "\n  "));
  }
  for (const std::string& error : errors) console.warn("left out " + error);

  if (arguments.names.empty()) return encoded;
  if (std::ssize(names) != rows) {
    throw input_error("{}: has {} names for {} rows", arguments.names, names.size(), rows);
  }
  encoded.entries.names = std::move(names);
  return encoded;
}

}  // namespace

EncodedInputs encode_inputs(const StoredModel& stored, const Arguments& arguments,
                            Console& console) {
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const std::string& name = arguments.model;
  EncodedInputs encoded =
      stored.task == Task::shapes
          ? shape_entries(*backend, to_bag_model(stored, name), arguments, console)
          : feature_entries(*backend, to_binary_model(stored, name), arguments, console);
  encoded.device = backend->name();
  return encoded;
}

StoredModel model_in(const SearchIndex& index, const std::string& name) {
  return decode_model(index.model, name + ": its model");
}

}  // namespace taskdict
