#include "api/arguments.hpp"
#include "io/archive.hpp"

namespace taskdict::v1 {

Model::State Model::State::from_stored(const StoredModel& stored, const std::string& name,
                                       Task task) {
  // A sparse coder also takes a shape model.
  if (task == Task::dictionary && stored.task != Task::shapes)
    return {to_dictionary_model(stored, name)};
  if (task == Task::classifier) return {to_classifier_model(stored, name)};
  if (task != Task::attributes) return {to_bag_model(stored, name)};
  return {to_binary_model(stored, name)};
}

Model::State Model::State::from_file(const Path& file, Task task) {
  return from_stored(read_model(file), file, task);
}

Model::State Model::State::from_bytes(const std::string& bytes, Task task) {
  const std::string name = "the model's bytes";
  return from_stored(decode_model(decode_archive(bytes, name), name), name, task);
}

Model::Model(State state) : state_(std::make_shared<const State>(std::move(state))) {}

void Model::save(const std::filesystem::path& file) const {
  write_model(file, state().stored());
}

std::string Model::to_bytes() const {
  return encode_model(state().stored());
}

Matrix<float> Model::dictionary() const {
  if (const auto* plain = std::get_if<DictionaryModel>(&state().model)) return plain->dictionary;
  if (const auto* taught = std::get_if<ClassifierModel>(&state().model)) return taught->dictionary;
  const auto* shapes = std::get_if<BagModel>(&state().model);
  return shapes != nullptr ? shapes->dictionary : state().attributes().encoder.dictionary.atoms;
}

Index Model::dimension() const {
  return std::visit([](const auto& either) { return either.dimension(); }, state().model);
}

Settings Model::settings() const {
  const StoredModel stored = state().stored();
  return {stored.settings.begin(), stored.settings.end()};
}

}  // namespace taskdict::v1
