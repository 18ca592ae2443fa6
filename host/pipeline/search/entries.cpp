#include "pipeline/search/entries.hpp"
#include <set>

#include "io/array/headings.hpp"
#include "io/dataset/labels.hpp"
#include "io/dataset/name_matching.hpp"
#include "io/text.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/shapes/encoding.hpp"

namespace taskdict {
namespace {

EncodedInputs shape_entries(const BagModel& model, const std::string& name,
                            const SearchInputs& inputs, const Run& run) {
  if (!inputs.names_file.empty())
    throw input_error("--names is for rows of features; a shape is named by its path");
  if (inputs.rows != nullptr)
    throw input_error("{} takes a list of shapes, and not a matrix", name);
  const ShapeInputs shapes = inputs.shapes.empty()
                                 ? inputs_for(model, inputs.paths, inputs.reading, run)
                                 : ShapeInputs({inputs.shapes.begin(), inputs.shapes.end()},
                                               inputs.reading, run, encodable(model));
  auto [bags, codes] = encode_shapes(model, name, shapes, run);
  Entries entries = {{}, {}, std::move(codes), std::move(bags)};
  for (const ShapeRef& shape : shapes.shapes()) {
    entries.names.push_back(shape.path.lexically_normal());
    entries.labels.push_back(shape.label);
  }
  return {std::move(entries), shapes.skipped()};
}

// All empty, unless the source is a folder with a label file.
Words labels_of_rows(const Path& source, Index rows) {
  const Path file = source / FeatureFiles().labels;
  Words labels(rows);
  if (std::error_code error; !std::filesystem::exists(file, error)) return labels;
  const TargetSet targets =
      matched_to_rows(read_labels_for(file, {rows, rows}), {}, file, feature_file(source));
  if (std::ssize(targets.labels) != rows) {
    throw input_error("{}: has labels for {} samples, but the features beside it are of {}",
                      file.string(), targets.labels.size(), rows);
  }
  for (Index i = 0; i < rows; ++i) labels[i] = targets.joined_labels(i);
  return labels;
}

Words read_name_list(const Path& file) {
  const std::string text = read_text(file);
  Words names;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size() - 1);
    if (names.emplace_back(trim(rest.substr(0, end + 1))).empty())
      throw input_error("{}: name {} is empty", file.string(), names.size());
    rest.remove_prefix(end + 1);
  }
  return names;
}

// A folder and its features.npy give their rows the same names. A table's `ids` come first, unless
// they only count its lines, as every other table's might.
void add_rows(Entries& entries, const Bits& codes, Matrix<float> vectors, const Path& source,
              const Words& ids) {
  std::ranges::move(labels_of_rows(source, codes.rows()), std::back_inserter(entries.labels));
  const std::string file = feature_file(source).lexically_normal();
  const bool has_ids = !ids.empty() && !counts_from(0, ids) && !counts_from(1, ids) &&
                       std::set(ids.begin(), ids.end()).size() == ids.size();
  for (Index i = 0; i < codes.rows(); ++i)
    entries.names.push_back(has_ids ? ids[i] : fmt::format("{}#{}", file, i));
  entries.codes = {stacked(entries.codes.words(), codes.words()), codes.cols()};
  if (vectors.cols() > 0)
    entries.vectors =
        entries.vectors.cols() == 0 ? std::move(vectors) : stacked(entries.vectors, vectors);
  if (entries.vectors.cols() == 0) entries.vectors = {entries.size(), 0};
}

Entries entries_of_rows(const BinaryModel& model, const std::string& name, OpenMatrix& rows,
                        bool keeps_vectors, const Run& run) {
  conform_features(rows, model.schema, name, run);
  Entries entries = {Words(rows.rows()), Words(rows.rows()), {}, {}};
  entries.codes = encode_rows(model, rows, run, keeps_vectors ? &entries.vectors : nullptr);
  if (!keeps_vectors) entries.vectors = {rows.rows(), 0};
  return entries;
}

EncodedInputs feature_entries(const BinaryModel& model, const std::string& name,
                              const SearchInputs& inputs, const Run& run) {
  Words names = inputs.names_file.empty() ? Words() : read_name_list(inputs.names_file);
  EncodedInputs encoded;
  encoded.entries.codes = {0, model.bits()};
  if (!inputs.shapes.empty()) throw input_error("{} takes rows of features, and not shapes", name);
  if (inputs.rows != nullptr)
    encoded.entries = entries_of_rows(model, name, *inputs.rows, inputs.keeps_vectors, run);
  for (const std::string& source : inputs.paths) {
    try {
      Matrix<float> vectors;
      std::vector<Word> all;
      Index rows = 0;
      const Words ids = encode_files(
          model, name, {&source, 1}, run,
          [&](const Bits& block) {
            all.insert(all.end(), block.words().values().begin(), block.words().values().end());
            rows += block.rows();
          },
          inputs.keeps_vectors ? &vectors : nullptr);
      add_rows(encoded.entries, {{rows, words_for(model.bits()), std::move(all)}, model.bits()},
               std::move(vectors), source, ids);
    } catch (const InputError& error) {
      encoded.skipped.push_back({source, error.what()});
    }
  }
  if (!encoded.skipped.empty())
    skip_or_refuse(encoded.skipped, std::ssize(inputs.paths), "files", inputs.reading, run);
  encoded.entries.scales = reconstruction_scales(model.encoder.dictionary, encoded.entries.codes);

  if (inputs.names_file.empty()) return encoded;
  if (const Index rows = encoded.entries.size(); std::ssize(names) != rows)
    throw input_error("{}: has {} names for {} rows", inputs.names_file, names.size(), rows);
  encoded.entries.names = std::move(names);
  return encoded;
}

void replace_all(Words& own, std::span<const std::string> given, std::string_view what) {
  if (given.empty()) return;
  if (given.size() != own.size())
    throw input_error("there are {} {} for {} shapes or rows", given.size(), what, own.size());
  own.assign(given.begin(), given.end());
}

}  // namespace

EncodedInputs encode_inputs(const StoredModel& stored, const std::string& name,
                            const SearchInputs& inputs, const Run& run) {
  EncodedInputs encoded = stored.task == Task::shapes
                              ? shape_entries(to_bag_model(stored, name), name, inputs, run)
                              : feature_entries(to_binary_model(stored, name), name, inputs, run);
  replace_all(encoded.entries.names, inputs.names, "names");
  replace_all(encoded.entries.labels, inputs.labels, "labels");
  return encoded;
}

StoredModel model_in(const Archive& members, const std::string& name) {
  return decode_model(members, name + ": its model");
}

}  // namespace taskdict
