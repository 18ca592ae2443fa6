#include "cli/features/rows.hpp"

#include "cli/outputs.hpp"
#include "io/array/matrix_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

Matrix<float> read_rows(std::string source, Index dimension, const std::string& model,
                        Console& console) {
  if (std::error_code error; std::filesystem::is_directory(source, error))
    source = Path(source) / FeatureFiles().features;
  if (is_mesh_file(source) && extension_of(source) != ".mat")
    throw input_error("{}: is a mesh, but {} takes rows of features", source, model);
  Array<float> stored = read_array<float>(source);
  const bool is_libsvm = stored.is_libsvm();
  Matrix<float> features = rows_as_given(std::move(stored), dimension, source, console);
  if (features.cols() == dimension) return features;
  if (is_libsvm || features.rows() != dimension) {
    throw input_error("{} is {} x {}, but {} takes rows of {} features", source, features.rows(),
                      features.cols(), model, dimension);
  }
  console.say(
      fmt::format("{}: taking its {} column(s) as the samples, since the model takes {} features",
                  source, features.cols(), dimension));
  return features.transposed();
}

}  // namespace

Matrix<float> rows_as_given(Array<float> stored, Index dimension, const std::string& source,
                            Console& console) {
  if (!stored.hollow_lines.empty()) {
    console.warn(
        fmt::format("{}: {} row(s) of empty cells get no row in the output; the first is line {}",
                    source, stored.hollow_lines.size(), stored.hollow_lines.front()));
  }
  const Matrix<float>& narrow = stored.numbers;
  if (!stored.is_libsvm() || narrow.cols() >= dimension) return std::move(stored.numbers);
  console.say(
      fmt::format("{}: stores {} of the {} features, so the last are taken as zeros; its indices "
                  "count from 1 unless one is 0",
                  source, narrow.cols(), dimension));
  Matrix<float> wide(narrow.rows(), dimension);
  for (Index i = 0; i < wide.rows(); ++i) std::ranges::copy(narrow.row(i), wide.row(i).begin());
  return wide;
}

Bits encode_files(Backend& backend, const BinaryModel& model, const Arguments& arguments,
                  Console& console) {
  const Index dimension = dimensions_of(model.preprocessor, model.options.preprocess).input;
  const Index atoms = model.encoder.usage.cols();
  Matrix<Word> words(0, words_for(atoms));
  for (const std::string& source : arguments.inputs) {
    check_apart(arguments.out, Path(source) / FeatureFiles().features);
    Matrix<float> features = read_rows(source, dimension, arguments.model, console);
    const Bits codes =
        with_error_context(source, [&] { return encode_features(backend, model, features); });
    words = stacked(words, codes.words());
  }
  return {std::move(words), atoms};
}

Json passes_json(std::span<const ObjectiveTerms> history) {
  Json passes = Json::array();
  for (const ObjectiveTerms& terms : history) {
    Json pass = {{"atoms", terms.atoms}, {"objective", terms.total()}};
    for (const auto& [name, term] : objective_terms) pass[std::string(name)] = terms.*term;
    passes.push_back(pass);
  }
  return passes;
}

std::string passes_table(std::span<const ObjectiveTerms> history) {
  std::string table = "pass,atoms,objective";
  for (const auto& [name, term] : objective_terms) table += fmt::format(",{}", name);
  for (Index pass = 0; pass < std::ssize(history); ++pass) {
    table += fmt::format("\n{},{},{:.9g}", pass + 1, history[pass].atoms, history[pass].total());
    for (const auto& [name, term] : objective_terms)
      table += fmt::format(",{:.9g}", history[pass].*term);
  }
  return table + "\n";
}

}  // namespace taskdict
