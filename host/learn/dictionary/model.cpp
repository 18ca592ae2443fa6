#include "learn/dictionary/model.hpp"

namespace taskdict {

void bind_keys(KeyTable& settings, CodingOptions& options) {
  settings.bind("coding.lambda", options.lambda, Interval());
  settings.bind("coding.lambda2", options.lambda2, Interval());
  settings.bind("coding.nonnegative", options.nonnegative);
  settings.bind("coding.solver", options.solver,
                {{"exact", Solver::exact}, {"fista", Solver::fista}, {"ista", Solver::ista}});
  settings.bind("coding.iterations", options.iterations, 1);
  settings.bind("coding.tolerance", options.tolerance, Interval());
}

void bind_keys(KeyTable& settings, OnlineOptions& options) {
  settings.bind("dictionary.atoms", options.atoms, 1, 1 << 20);
  settings.bind("dictionary.epochs", options.epochs, 1, 100'000);
  settings.bind("dictionary.batch", options.batch, 1, 1 << 20);
  bind_keys(settings, options.coding);
}

StoredModel to_stored(const DictionaryModel& model) {
  StoredModel stored;
  stored.task = Task::dictionary;
  OnlineOptions options = model.options;
  KeyTable settings;
  bind_keys(settings, options);
  stored.record(settings);
  store_schema(model.schema, stored);
  stored.arrays["dictionary"] = model.dictionary;
  return stored;
}

DictionaryModel to_dictionary_model(const StoredModel& stored, const std::string& name) {
  return with_error_context(name, [&] {
    if (stored.task != Task::dictionary) throw input_error("is not a dictionary model");
    DictionaryModel model;
    KeyTable settings;
    bind_keys(settings, model.options);
    stored.restore(settings);
    model.dictionary = stored.array("dictionary", model.options.atoms);
    model.schema = restore_schema(stored, model.dimension());
    return model;
  });
}

}  // namespace taskdict
