#include "pipeline/search.hpp"

#include <unordered_map>
#include "core/stopwatch.hpp"
#include "io/dataset/labels.hpp"
#include "io/file_lock.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/shapes/encoding.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

struct EncodedInputs {
  Entries entries;
  std::vector<SkippedFile> skipped;
};

EncodedInputs shape_entries(const BagModel& model, const std::string& name,
                            const SearchInputs& inputs, const Run& run) {
  if (!inputs.names.empty())
    throw input_error("--names is for rows of features; a shape is named by its path");
  const ShapeInputs shapes(list_inputs(inputs.paths, run), inputs.reading, run);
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
  const TargetSet targets = read_labels_for(file, {rows, rows});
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

// A folder and its features.npy give their rows the same names.
void add_rows(Entries& entries, const Bits& codes, const Path& source) {
  std::ranges::move(labels_of_rows(source, codes.rows()), std::back_inserter(entries.labels));
  const std::string file = feature_file(source).lexically_normal();
  for (Index i = 0; i < codes.rows(); ++i) entries.names.push_back(fmt::format("{}#{}", file, i));
  entries.codes = {stacked(entries.codes.words(), codes.words()), codes.cols()};
  entries.vectors = {entries.size(), 0};
}

EncodedInputs feature_entries(const BinaryModel& model, const std::string& name,
                              const SearchInputs& inputs, const Run& run) {
  Words names = inputs.names.empty() ? Words() : read_name_list(inputs.names);
  EncodedInputs encoded;
  encoded.entries.codes = {0, model.bits()};
  for (const std::string& source : inputs.paths) {
    try {
      std::vector<Word> all;
      Index rows = 0;
      encode_files(model, name, {&source, 1}, run, [&](const Bits& block) {
        all.insert(all.end(), block.words().values().begin(), block.words().values().end());
        rows += block.rows();
      });
      add_rows(encoded.entries, {{rows, words_for(model.bits()), std::move(all)}, model.bits()},
               source);
    } catch (const InputError& error) {
      encoded.skipped.push_back({source, error.what()});
    }
  }
  skip_or_refuse(encoded.skipped, std::ssize(inputs.paths), "files", inputs.reading, run);

  if (inputs.names.empty()) return encoded;
  if (const Index rows = encoded.entries.size(); std::ssize(names) != rows)
    throw input_error("{}: has {} names for {} rows", inputs.names, names.size(), rows);
  encoded.entries.names = std::move(names);
  return encoded;
}

EncodedInputs encode_inputs(const StoredModel& stored, const std::string& name,
                            const SearchInputs& inputs, const Run& run) {
  return stored.task == Task::shapes
             ? shape_entries(to_bag_model(stored, name), name, inputs, run)
             : feature_entries(to_binary_model(stored, name), name, inputs, run);
}

// The index that new entries join. Throws InputError if the output cannot be used as asked.
SearchIndex open_index(const Output& output, bool extends, const Archive& model,
                       const std::string& name) {
  const std::string& path = output.path;
  std::error_code error;
  const bool exists =
      std::filesystem::is_regular_file(path, error) && !std::filesystem::is_empty(path, error);
  if (exists && !extends && !output.overwrite)
    throw input_error("{}: exists; --add extends it, and --overwrite replaces it", path);
  check_output(path, /*overwrite=*/true);
  if (!extends) return {model, {}};
  if (!exists) throw input_error("{}: no such index; leave out --add to start one", path);
  SearchIndex index = read_index(path);
  if (index.model != model) {
    throw input_error(
        "{}: was built with another model than {}, and their codes cannot be compared", path, name);
  }
  return index;
}

// Tells which names are paths to one file, or to one row of it.
class PathFinder {
 public:
  /// Empty unless the file is there.
  std::string place_of(const std::string& name) {
    const std::size_t mark = name.rfind('#');
    const bool is_row = mark != name.npos && parse_integer<Index>(name.substr(mark + 1));
    const auto [known, is_new] = files_.try_emplace(is_row ? name.substr(0, mark) : name);
    if (std::error_code absent; is_new) {
      const MatrixSource file(known->first);
      if (const Path path = canonical(file.path, absent); !absent)
        known->second = path.string() + ':' + file.variable;
    }
    return known->second.empty() || !is_row ? known->second : known->second + name.substr(mark);
  }

 private:
  std::unordered_map<std::string, std::string> files_;
};

// Gives one name to all paths to a file. An entry whose path leads nowhere from here was added from
// another folder, or has moved: it takes the path of an input of its file name and its encoding.
void unify_paths(Entries& collection, Entries& more) {
  const auto file_name = [](const std::string& name) {
    return composed(name.substr(name.rfind('/') + 1));
  };
  PathFinder finder;
  std::unordered_map<std::string, std::string> names;
  std::unordered_multimap<std::string, Index> lost;
  for (Index i = 0; i < collection.size(); ++i) {
    const std::string& name = collection.names[i];
    if (const std::string place = finder.place_of(name); place.empty()) {
      lost.emplace(file_name(name), i);
    } else {
      names.try_emplace(place, name);
    }
  }
  for (Index j = 0; j < more.size(); ++j) {
    const std::string place = finder.place_of(more.names[j]);
    if (place.empty()) continue;
    const auto [known, is_new] = names.try_emplace(place, more.names[j]);
    more.names[j] = known->second;
    if (!is_new) continue;
    for (auto [entry, end] = lost.equal_range(file_name(more.names[j])); entry != end; ++entry) {
      std::string& name = collection.names[entry->second];
      // Unlike bags, the bits of different rows are often equal.
      const bool may_be_it =
          more.vectors.cols() > 0 ||
          place.ends_with(fmt::format("/{}", name).insert(name.rfind('#') + 1, ":"));
      if (!may_be_it || !encodes_alike(collection, entry->second, more, j)) continue;
      name = more.names[j];
      lost.erase(entry);
      break;
    }
  }
}

Metric choose_metric(const QueryOptions& options, const StoredModel& stored, const Entries& held,
                     const std::string& name) {
  const bool reranks = options.rerank > 0;
  const bool has_bits = held.codes.cols() > 0;
  const bool asks_real = options.metric && options.metric != Metric::hamming;
  if (!has_bits && (reranks || options.metric == Metric::hamming)) {
    throw input_error("{}: has no bits, which {} needs; train its model with --set hash.bits=64",
                      name, reranks ? "--rerank" : "--metric hamming");
  }
  if (held.vectors.cols() == 0 && (reranks || asks_real)) {
    throw input_error("{}: holds only bits, and {} needs the real vectors of a shape model", name,
                      reranks ? "--rerank" : "this --metric");
  }
  if (reranks && options.metric == Metric::hamming)
    throw input_error("--rerank ranks by the real vectors, so --metric cannot be hamming");
  if (reranks && options.rerank < options.matches)
    throw input_error("--rerank ({}) must be at least -k ({})", options.rerank, options.matches);
  if (asks_real) return *options.metric;
  return has_bits && !reranks ? Metric::hamming : to_bag_model(stored, name).options.loss.metric;
}

Neighbours<double> find_matches(const Entries& queries, const Entries& held, Metric metric,
                                const QueryOptions& options) {
  const auto by_bits = [&](Index count) {
    return nearest_codes(queries.codes.words(), held.codes.words(), count);
  };
  if (metric == Metric::hamming) {
    NearestCodes nearest = by_bits(options.matches);
    return {std::move(nearest.rows), nearest.distances.cast<double>()};
  }
  if (options.rerank == 0)
    return nearest_vectors(queries.vectors, held.vectors, metric, options.matches);
  return rerank(queries.vectors, held.vectors, by_bits(options.rerank).rows, metric,
                options.matches);
}

}  // namespace

IndexUpdate build_index(const std::string& model, const SearchInputs& inputs, const Output& output,
                        bool extends, const Run& run) {
  const StoredModel stored = read_model(model);
  const Archive members = read_archive(model);
  open_index(output, extends, members, model);  // Fails before the long work, while others may add.
  EncodedInputs more = encode_inputs(stored, model, inputs, run);
  if (stored.task == Task::shapes)
    check_apart(std::array{Path(output.path)},
                std::vector<Path>(more.entries.names.begin(), more.entries.names.end()));

  std::optional<FileLock> lock;
  if (extends) lock.emplace(output.path);
  SearchIndex index = open_index(output, extends, members, model);
  if (inputs.names.empty()) unify_paths(index.entries, more.entries);
  Merger merger = with_error_context(
      output.path, [&] { return merge_entries(index.entries, more.entries, output.overwrite); });
  write_output(output.path, encode_index(index), extends || output.overwrite);
  return {std::move(index.entries), std::move(merger), std::move(more.skipped)};
}

QueryAnswers query_index(const SearchIndex& index, const std::string& name,
                         const SearchInputs& inputs, const QueryOptions& options, const Run& run) {
  const Entries& held = index.entries;
  const StoredModel stored = model_in(index, name);
  const Metric metric = choose_metric(options, stored, held, name);
  auto [queries, skipped] = encode_inputs(stored, name, inputs, run);
  if (queries.codes.cols() != held.codes.cols() || queries.vectors.cols() != held.vectors.cols())
    throw input_error("{}: it is damaged: its entries do not fit its model", name);

  const Stopwatch stopwatch;
  Neighbours<double> nearest = find_matches(queries, held, metric, options);
  return {std::move(queries), std::move(nearest), metric, std::move(skipped), stopwatch.seconds()};
}

StoredModel model_in(const SearchIndex& index, const std::string& name) {
  return decode_model(index.model, name + ": its model");
}

}  // namespace taskdict
