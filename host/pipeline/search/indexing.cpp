#include "pipeline/search/indexing.hpp"
#include <unordered_map>
#include "io/file_lock.hpp"
#include "io/text.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "learn/attributes/model.hpp"
#include "pipeline/shapes/listing.hpp"
#include "pipeline/shapes/training.hpp"

namespace taskdict {
namespace {

// The index that new entries join. Throws InputError if the output cannot be used as asked.
IndexContents open_index(const Output& output, bool extends, const Archive& model,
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
  IndexContents index = read_index(path);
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
  return learn_index_model(inputs, run);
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

// With vectors, if the index has them.
EncodedInputs entries_for(const IndexContents& index, const StoredModel& stored,
                          const std::string& name, SearchInputs inputs, const Run& run) {
  inputs.keeps_vectors |= index.entries.vectors.cols() > 0;
  return encode_inputs(stored, name, inputs, run);
}

Merger merge_into(IndexContents& index, const StoredModel& stored, Entries& more, bool are_paths,
                  bool replaces) {
  // Version 1 kept no scales.
  if (Entries& held = index.entries; stored.task == Task::attributes && held.scales.empty() &&
                                     held.codes.cols() == more.codes.cols())
    held.scales =
        reconstruction_scales(to_binary_model(stored, "its model").encoder.dictionary, held.codes);
  if (are_paths) unify_paths(index.entries, more);
  return merge_entries(index.entries, more, replaces);
}

}  // namespace

IndexUpdate build_index(const std::string& model_file, const SearchInputs& inputs,
                        const Output& output, bool extends, const Run& run) {
  const std::string model = model_file.empty() ? "the index's model" : model_file;
  const Archive members = model_for(model_file, inputs, output, extends, run);
  const StoredModel stored = decode_model(members, model);
  // This fails before the long work, while others may add.
  IndexContents index = open_index(output, extends, members, model);
  if (extends && inputs.keeps_vectors && index.entries.vectors.cols() == 0)
    throw input_error(
        "{}: holds no vectors, so --add cannot store any; build it again with --vectors",
        output.path);
  EncodedInputs more = entries_for(std::exchange(index, {}), stored, model, inputs, run);
  if (stored.task == Task::shapes)
    check_apart(std::array{Path(output.path)},
                std::vector<Path>(more.entries.names.begin(), more.entries.names.end()));

  std::optional<FileLock> lock;
  if (extends) lock.emplace(output.path);
  index = open_index(output, extends, members, model);
  Merger merger = with_error_context(output.path, [&] {
    return merge_into(index, stored, more.entries, !inputs.has_own_names(), output.overwrite);
  });
  write_output(output.path, encode_index(index), extends || output.overwrite);
  return {std::move(index.entries), std::move(merger), std::move(more.skipped)};
}

Merger extend_index(IndexContents& index, const SearchInputs& inputs, bool replaces,
                    const Run& run) {
  const StoredModel stored = model_in(index.model, "the index");
  Entries more = entries_for(index, stored, "the index's model", inputs, run).entries;
  if (more.size() == 0) throw input_error("there is nothing to index");
  return with_error_context("the index", [&] {
    return merge_into(index, stored, more, !inputs.has_own_names(), replaces);
  });
}

Archive learn_index_model(const SearchInputs& inputs, const Run& run) {
  if (inputs.rows != nullptr) throw input_error("an index of rows needs a model of attributes");
  const BagModel model = learn_without_labels(
      inputs.shapes.empty() ? list_inputs(inputs.paths, run)
                            : std::vector(inputs.shapes.begin(), inputs.shapes.end()),
      inputs.reading, run);
  return decode_archive(encode_model(to_stored(model)), "the index's model");
}

}  // namespace taskdict
