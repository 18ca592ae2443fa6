#include "pipeline/search.hpp"

#include <map>
#include <unordered_map>
#include "core/disjoint_sets.hpp"
#include "core/stopwatch.hpp"
#include "io/dataset/labels.hpp"
#include "io/dataset/name_matching.hpp"
#include "io/file_lock.hpp"
#include "io/text.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/shapes/encoding.hpp"
#include "pipeline/shapes/listing.hpp"
#include "pipeline/shapes/training.hpp"
#include "search/packing.hpp"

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
  const ShapeInputs shapes = inputs_for(model, inputs.paths, inputs.reading, run);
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

// A folder and its features.npy give their rows the same names.
void add_rows(Entries& entries, const Bits& codes, Matrix<float> vectors, const Path& source) {
  std::ranges::move(labels_of_rows(source, codes.rows()), std::back_inserter(entries.labels));
  const std::string file = feature_file(source).lexically_normal();
  for (Index i = 0; i < codes.rows(); ++i) entries.names.push_back(fmt::format("{}#{}", file, i));
  entries.codes = {stacked(entries.codes.words(), codes.words()), codes.cols()};
  if (vectors.cols() > 0)
    entries.vectors =
        entries.vectors.cols() == 0 ? std::move(vectors) : stacked(entries.vectors, vectors);
  if (entries.vectors.cols() == 0) entries.vectors = {entries.size(), 0};
}

EncodedInputs feature_entries(const BinaryModel& model, const std::string& name,
                              const SearchInputs& inputs, const Run& run) {
  Words names = inputs.names.empty() ? Words() : read_name_list(inputs.names);
  EncodedInputs encoded;
  encoded.entries.codes = {0, model.bits()};
  for (const std::string& source : inputs.paths) {
    try {
      Matrix<float> vectors;
      std::vector<Word> all;
      Index rows = 0;
      encode_files(
          model, name, {&source, 1}, run,
          [&](const Bits& block) {
            all.insert(all.end(), block.words().values().begin(), block.words().values().end());
            rows += block.rows();
          },
          inputs.keeps_vectors ? &vectors : nullptr);
      add_rows(encoded.entries, {{rows, words_for(model.bits()), std::move(all)}, model.bits()},
               std::move(vectors), source);
    } catch (const InputError& error) {
      encoded.skipped.push_back({source, error.what()});
    }
  }
  skip_or_refuse(encoded.skipped, std::ssize(inputs.paths), "files", inputs.reading, run);
  encoded.entries.scales = reconstruction_scales(model.encoder.dictionary, encoded.entries.codes);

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

// The members of the model file; or, without one, of the index's own model or of one that is
// learnt.
Archive model_for(const std::string& model, const SearchInputs& inputs, const Output& output,
                  bool extends, const Run& run) {
  if (!model.empty()) {
    read_model(model);
    return read_archive(model);
  }
  if (std::error_code absent; extends && exists(Path(output.path), absent))
    return MappedIndex(output.path).model();
  open_index(output, extends, {}, model);
  return decode_archive(encode_model(to_stored(learn_without_labels(list_inputs(inputs.paths, run),
                                                                    inputs.reading, run))),
                        model);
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

// What ranks the codes, unless all the real vectors are ranked; and what ranks those, if anything.
struct SearchPlan {
  enum class Codes { unused, hamming, asymmetric } codes = Codes::unused;
  std::optional<Metric> vectors;
};

SearchPlan plan_search(const QueryOptions& options, const StoredModel& stored,
                       const MappedIndex& index, const std::string& name) {
  using enum SearchPlan::Codes;
  const bool reranks = options.rerank > 0;
  const bool of_rows = stored.task == Task::attributes;
  const bool asks_real = options.metric && options.metric != Metric::hamming;
  if (options.asymmetric && !of_rows)
    throw input_error("{}: holds shapes, and --metric asymmetric is for rows of features", name);
  if (index.bits() == 0 && (reranks || options.metric == Metric::hamming)) {
    throw input_error("{}: has no bits, which {} needs; train its model with --set hash.bits=64",
                      name, reranks ? "--rerank" : "--metric hamming");
  }
  if (index.columns() == 0 && (reranks || asks_real)) {
    throw input_error(
        "{}: holds only bits, and {} needs real vectors; build it again with --vectors", name,
        reranks ? "--rerank" : "this --metric");
  }
  if (reranks && options.metric && !asks_real)
    throw input_error("--rerank ranks by the real vectors, so --metric cannot be hamming");
  if (reranks && options.rerank < options.matches)
    throw input_error("--rerank ({}) must be at least -k ({})", options.rerank, options.matches);

  if (options.metric == Metric::hamming) return {hamming, {}};
  const auto by_codes = options.asymmetric || index.has_scales() ? asymmetric : hamming;
  if (index.bits() > 0 && !reranks && !asks_real) return {by_codes, {}};
  const Metric own = of_rows ? Metric::l2 : to_bag_model(stored, name).distance();
  return {reranks ? by_codes : unused, options.metric.value_or(own)};
}

Neighbours<double> find_codes(const Entries& queries, const MappedIndex& index,
                              const std::optional<BinaryDictionary>& dictionary, Index count,
                              Backend& backend) {
  if (!dictionary) {
    Neighbours<float> found =
        nearest_codes(backend, packed_bytes(queries.codes), index.codes(), count);
    return {std::move(found.rows), found.distances.cast<double>()};
  }
  // Version 1 kept no scales.
  const std::vector<float> computed =
      index.has_scales()
          ? std::vector<float>()
          : reconstruction_scales(*dictionary, from_packed_bytes(index.codes(), index.bits()));
  return nearest_reconstructions(backend, *dictionary, queries.vectors, index.codes(),
                                 index.has_scales() ? index.scales() : computed, count);
}

}  // namespace

IndexUpdate build_index(const std::string& model_file, const SearchInputs& inputs,
                        const Output& output, bool extends, const Run& run) {
  const std::string model = model_file.empty() ? "the index's model" : model_file;
  const Archive members = model_for(model_file, inputs, output, extends, run);
  const StoredModel stored = decode_model(members, model);
  // This fails before the long work, while others may add.
  const bool has_vectors = open_index(output, extends, members, model).entries.vectors.cols() > 0;
  if (extends && inputs.keeps_vectors && !has_vectors)
    throw input_error(
        "{}: holds no vectors, so --add cannot store any; build it again with --vectors",
        output.path);
  SearchInputs wanted = inputs;
  wanted.keeps_vectors |= has_vectors;
  EncodedInputs more = encode_inputs(stored, model, wanted, run);
  if (stored.task == Task::shapes)
    check_apart(std::array{Path(output.path)},
                std::vector<Path>(more.entries.names.begin(), more.entries.names.end()));

  std::optional<FileLock> lock;
  if (extends) lock.emplace(output.path);
  SearchIndex index = open_index(output, extends, members, model);
  if (Entries& held = index.entries; index.version == 1 && stored.task == Task::attributes &&
                                     held.codes.cols() == more.entries.codes.cols())
    held.scales =
        reconstruction_scales(to_binary_model(stored, model).encoder.dictionary, held.codes);
  if (inputs.names.empty()) unify_paths(index.entries, more.entries);
  Merger merger = with_error_context(
      output.path, [&] { return merge_entries(index.entries, more.entries, output.overwrite); });
  write_output(output.path, encode_index(index), extends || output.overwrite);
  return {std::move(index.entries), std::move(merger), std::move(more.skipped)};
}

QueryAnswers query_index(const MappedIndex& index, const std::string& name,
                         const SearchInputs& inputs, const QueryOptions& options, const Run& run) {
  const StoredModel stored = model_in(index.model(), name);
  const SearchPlan plan = plan_search(options, stored, index, name);
  std::optional<BinaryDictionary> dictionary;
  if (plan.codes == SearchPlan::Codes::asymmetric)
    dictionary = to_binary_model(stored, name).encoder.dictionary;
  SearchInputs wanted = inputs;
  wanted.keeps_vectors = dictionary || plan.vectors;
  auto [queries, skipped] = encode_inputs(stored, name, wanted, run);
  if (queries.codes.cols() != index.bits() ||
      (plan.vectors && queries.vectors.cols() != index.columns()))
    throw input_error("{}: it is damaged: its entries do not fit its model", name);

  const Stopwatch stopwatch;
  Neighbours<double> nearest;
  if (plan.codes != SearchPlan::Codes::unused)
    nearest = find_codes(queries, index, dictionary, std::max(options.matches, options.rerank),
                         run.backend);
  if (plan.vectors) {
    nearest = options.rerank > 0 ? rerank(queries.vectors, index.vectors(nearest.rows.values()),
                                          nearest.rows, *plan.vectors, options.matches)
                                 : nearest_vectors(queries.vectors, index.vectors(), *plan.vectors,
                                                   options.matches);
  }
  const std::optional<Metric> metric = plan.vectors || dictionary ? plan.vectors : Metric::hamming;
  return {std::move(queries), std::move(nearest), metric, std::move(skipped), stopwatch.seconds()};
}

Duplicates find_duplicates(const MappedIndex& index, const std::string& name,
                           std::optional<double> distance) {
  if (index.columns() == 0)
    throw input_error(
        "{}: holds only bits, which different rows often share; build it again with --vectors",
        name);
  const StoredModel stored = model_in(index.model(), name);
  const std::optional<BagModel> model =
      stored.task == Task::shapes ? std::optional(to_bag_model(stored, name)) : std::nullopt;
  // Two samplings of one surface give second moments that differ by so much. Other models have
  // learnt to bring different shapes close, and only the same numbers are taken for the same shape.
  const bool is_plain = model && model->metric.share_of({ViewKind::points}) == 1 &&
                        model->metric.projection.rows() == 0;
  Duplicates found = {{}, distance.value_or(is_plain ? 0.12 : 1e-3)};

  // A few neighbours of each are enough to connect a group.
  constexpr Index neighbours = 8;
  const ConstView vectors = index.vectors();
  const Neighbours<double> nearest =
      nearest_vectors(vectors, vectors, model ? model->distance() : Metric::l2, neighbours);
  DisjointSets sets(index.size());
  for (int i = 0; i < index.size(); ++i) {
    for (Index k = 0; k < nearest.rows.cols() && nearest.distances(i, k) <= found.distance; ++k)
      sets.join(i, static_cast<int>(nearest.rows(i, k)));
  }
  std::map<int, std::vector<Index>> groups;
  for (int i = 0; i < index.size(); ++i) groups[sets.root(i)].push_back(i);
  for (auto& [first, members] : groups) {
    if (members.size() > 1) found.groups.push_back(std::move(members));
  }
  return found;
}

StoredModel model_in(const Archive& members, const std::string& name) {
  return decode_model(members, name + ": its model");
}

}  // namespace taskdict
