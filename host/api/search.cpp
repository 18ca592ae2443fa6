#include "taskdict/search.hpp"

#include <mutex>

#include "api/arguments.hpp"
#include "api/call.hpp"
#include "io/text.hpp"
#include "pipeline/search/indexing.hpp"
#include "pipeline/search/query.hpp"

namespace taskdict::v1 {
namespace {

const std::string the_index = "the index";

/// Returns work(inputs). What has no name gets its number, from `first_id` on.
template <class Work>
auto with_inputs(const Samples& samples, Index first_id, const Context& context, const Work& work) {
  SearchInputs inputs = {{}, {}, {.cache = context.cache}};
  std::vector<ShapeRef> refs;
  std::optional<OpenMatrix> rows;
  Labels names = samples.names;
  if (const auto* features = std::get_if<Features>(&samples.items)) {
    inputs.rows = &rows.emplace(opened(*features, "features"));
    for (Index i = 0; samples.names.empty() && i < rows->rows(); ++i)
      names.push_back(std::to_string(first_id + i));
  } else if (refs = shape_refs(std::get<0>(samples.items));
             std::ranges::all_of(refs, &ShapeRef::is_file)) {
    for (const ShapeRef& file : refs) inputs.paths.push_back(file.path);
  } else {
    inputs.shapes = refs;
    for (Index i = 0; samples.names.empty() && i < std::ssize(refs); ++i)
      names.push_back(refs[i].is_file() ? refs[i].path.lexically_normal().string()
                                        : std::to_string(first_id + i));
  }
  if (rows ? rows->rows() == 0 : refs.empty()) throw input_error("there are no shapes or rows");
  inputs.names = names;
  inputs.labels = samples.labels;
  return work(inputs);
}

}  // namespace

struct __attribute__((visibility("hidden"))) SearchIndex::State {
  explicit State(MappedIndex opened) : mapped(std::move(opened)) {}

  /// Without a model, the contents learn one.
  static std::shared_ptr<State> extended(IndexContents contents, const Samples& samples,
                                         bool keeps_vectors, bool replaces,
                                         const Context& context) {
    with_run(context, [&](const Run& run) {
      with_inputs(samples, contents.entries.size(), context, [&](SearchInputs& inputs) {
        inputs.keeps_vectors = keeps_vectors;
        if (contents.model.empty()) contents.model = learn_index_model(inputs, run);
        const Words relabelled = extend_index(contents, inputs, replaces, run).relabelled;
        if (!relabelled.empty())
          run.warn("these entries have a new label: {}", short_list(relabelled));
      });
    });
    return std::make_shared<State>(MappedIndex(contents, the_index));
  }

  /// Returns work(index). Each thread gets an index of its own, as it notes what it has checked.
  template <class Work>
  auto read(const Work& work) {
    std::unique_lock lock(mutex);
    MappedIndex own = mapped;
    lock.unlock();
    auto result = work(own);
    lock.lock();
    mapped = std::move(own);
    return result;
  }

  Labels lines(const std::vector<Index>& ids, std::string (MappedIndex::*line)(Index) const) {
    return read([&](const MappedIndex& index) {
      Labels found;
      for (const Index id : ids) {
        if (id < 0 || id >= index.size())
          throw input_error("the index has no id {}: it holds {} entries", id, index.size());
        found.push_back((index.*line)(id));
      }
      return found;
    });
  }

  std::mutex mutex;
  MappedIndex mapped;
};

SearchIndex SearchIndex::build(const Samples& shapes, const Context& context) {
  return SearchIndex(State::extended({}, shapes, false, false, context));
}

SearchIndex SearchIndex::build(const Model& model, const Samples& samples, bool keeps_vectors,
                               const Context& context) {
  return SearchIndex(State::extended({decode_archive(model.to_bytes(), the_model), {}}, samples,
                                     keeps_vectors, false, context));
}

SearchIndex SearchIndex::load(const std::filesystem::path& file) {
  return SearchIndex(std::make_shared<State>(MappedIndex(file)));
}

void SearchIndex::save(const std::filesystem::path& file) const {
  write_bytes(file, encode_index(state_->read(std::mem_fn(&MappedIndex::contents))));
}

SearchIndex SearchIndex::with(const Samples& samples, bool replaces, const Context& context) const {
  return SearchIndex(State::extended(state_->read(std::mem_fn(&MappedIndex::contents)), samples,
                                     false, replaces, context));
}

Matches SearchIndex::query(const Samples& queries, const SearchOptions& options,
                           const Context& context) const {
  if (options.matches < 1 || options.rerank < 0)
    throw input_error("the number of matches must be at least 1, and rerank at least 0");
  QueryAnswers answers = with_run(context, [&](const Run& run) {
    return with_inputs(queries, 0, context, [&](const SearchInputs& inputs) {
      return state_->read([&](const MappedIndex& index) {
        return query_index(index, the_index, inputs,
                           {options.matches, options.metric, false, options.rerank}, run);
      });
    });
  });
  return {std::move(answers.queries.names), std::move(answers.nearest.rows),
          std::move(answers.nearest.distances)};
}

std::vector<std::vector<Index>> SearchIndex::duplicates(std::optional<double> distance,
                                                        const Context& context) const {
  if (distance && !(*distance >= 0)) throw input_error("distance must be at least 0");
  return with_call(context, [&](Call& /*call*/) {
    return state_->read([&](const MappedIndex& index) {
      return find_duplicates(index, the_index, distance).groups;
    });
  });
}

Index SearchIndex::size() const {
  return state_->read(std::mem_fn(&MappedIndex::size));
}

Labels SearchIndex::names(const std::vector<Index>& ids) const {
  return state_->lines(ids, &MappedIndex::name);
}

Labels SearchIndex::labels(const std::vector<Index>& ids) const {
  return state_->lines(ids, &MappedIndex::label);
}

}  // namespace taskdict::v1
