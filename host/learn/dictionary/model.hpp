// The model of `task = "dictionary"`.
#pragma once

#include "io/store/stored_schema.hpp"
#include "learn/dictionary/online.hpp"

namespace taskdict {

/// The keys under `coding`.
void bind_keys(KeyTable& settings, CodingOptions& options);
/// Those, and the keys under `dictionary`.
void bind_keys(KeyTable& settings, OnlineOptions& options);

struct DictionaryModel {
  OnlineOptions options;
  Matrix<float> dictionary;   ///< v × q
  FeatureSchema schema = {};  ///< Its dimension is 0 if it was not trained on a file.

  Index dimension() const { return dictionary.cols(); }
};

StoredModel to_stored(const DictionaryModel& model);
/// Throws InputError, which starts with `name`, for a model of another task.
DictionaryModel to_dictionary_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
