// The commands that show what a file holds, and what the machine has.
#include "backend/cpu/cpu_backend.hpp"
#include "backend/devices.hpp"
#include "backend/self_check.hpp"
#include "cli/commands.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/sparse_npz.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"
#include "learn/attributes/model.hpp"
#include "learn/classifier/model.hpp"
#include "learn/dictionary/model.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict::commands {
namespace {

Json inspect_mesh_file(const Path& path) {
  const TriangleMesh mesh = read_mesh(path);
  const MeshReport found = inspect_mesh(mesh);
  return {{"kind", mesh.is_cloud() ? "cloud" : "mesh"},
          {"vertices", mesh.vertices.size()},
          {"faces", mesh.stored_faces},
          {"triangles", mesh.triangles.size()},
          {"components", found.components},
          {"area", found.area},
          {"repairs", found.repairs}};
}

void add_values(const StoredModel::Values& values, Json& object) {
  for (const auto& entry : values) {
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  }
}

Json inspect_model(const StoredModel& stored, const Path& path) {
  const Index dimension =
      stored.task == Task::shapes       ? to_bag_model(stored, path).dimension()
      : stored.task == Task::dictionary ? to_dictionary_model(stored, path).dimension()
      : stored.task == Task::classifier ? to_classifier_model(stored, path).dimension()
                                        : to_binary_model(stored, path).dimension();
  Json json = {{"kind", "model"},
               {"task", name_of(stored.task, task_names())},
               {"format_version", stored.version},
               {"atoms", stored.array("dictionary").rows()},
               {"dimension", dimension}};
  add_values(stored.facts, json);
  add_values(stored.settings, json["settings"]);
  return json;
}

Json inspect_index(const Path& path) {
  const IndexContents index = read_index(path);
  const Entries& entries = index.entries;
  return {{"kind", "index"},
          {"format_version", index.version},
          {"entries", entries.size()},
          {"labelled", entries.size() - std::ranges::count(entries.labels, std::string())},
          {"bits", entries.codes.cols()},
          {"columns", entries.vectors.cols()},
          {"model", inspect_model(model_in(index.model, path), path)}};
}

Json inspect_matrix(const char* kind, const Matrix<double>& matrix) {
  const auto [least, most] = std::ranges::minmax(matrix.values());
  return {{"kind", kind},
          {"rows", matrix.rows()},
          {"columns", matrix.cols()},
          {"least", least},
          {"most", most}};
}

Json inspect_any(const std::string& source) {
  if (is_model_file(source)) return inspect_model(read_model(source), source);
  if (is_index_file(source)) return inspect_index(source);
  if (extension_of(source) != ".npy" && holds_mesh(source)) return inspect_mesh_file(source);
  if (is_description_file(source) && read_archive(source).contains("descriptors.npy")) {
    return inspect_matrix("descriptors", read_description(source).descriptors.cast<double>());
  }
  if (is_sparse_npz(source)) {
    const CsrMatrix sparse = decode_sparse_npz(read_archive(source), source);
    return {{"kind", "sparse matrix"},
            {"rows", sparse.rows()},
            {"columns", sparse.cols},
            {"nonzeros", sparse.nonzeros()}};
  }
  return inspect_matrix("matrix", read_matrix<double>(source));
}

// A line for each entry, and for each item of a list.
std::string as_lines(const Json& object) {
  std::string text;
  const auto add = [&](const std::string& key, const Json& value) {
    text += fmt::format("{:<29} {}\n", key,
                        value.is_string()         ? value.get<std::string>()
                        : value.is_number_float() ? fmt::format("{:.7g}", value.get<double>())
                                                  : value.dump());
  };
  for (const auto& item : object.items()) {
    if (item.value().is_object()) {
      text += "\n" + as_lines(item.value());
    } else if (item.value().empty()) {
      add(item.key(), "none");
    } else {
      for (const Json& value : item.value()) add(item.key(), value);
    }
  }
  return text;
}

void examine_gpu(Backend& gpu, Outcome& outcome) {
  Json& cuda = outcome.json["cuda"] = {{"available", true}, {"name", gpu.name()}};
  outcome.text += fmt::format("CUDA  {}\n", gpu.name());
  for (const Comparison& comparison : check_against_cpu(gpu)) {
    cuda["errors"][comparison.subject] = comparison.error;
    outcome.text += fmt::format("      {:<13} {:.1e} from the CPU: {}\n", comparison.subject,
                                comparison.error, comparison.passed() ? "ok" : "WRONG");
    if (!comparison.passed()) outcome.status = 1;
  }
  cuda["passed"] = outcome.status == 0;
  if (outcome.status == 0) outcome.json["device"] = gpu.name();
}

}  // namespace

Outcome inspect(const Arguments& arguments, const Run& /*run*/) {
  const Json json = inspect_any(arguments.input);
  return {json, as_lines(json)};
}

Outcome doctor(const Arguments& arguments, const Run& /*run*/) {
  Outcome outcome;
  outcome.json = {
      {"version", TASKDICT_VERSION},
      {"device", "cpu"},
      {"cpu", {{"threads", thread_count()}, {"instruction_set", cpu_instruction_set()}}}};
  outcome.text = fmt::format("taskdict {}\nCPU   {} thread(s), {}\n", TASKDICT_VERSION,
                             thread_count(), cpu_instruction_set());
  if (arguments.device == Device::cpu) return outcome;
  try {
    examine_gpu(*make_backend(Device::cuda), outcome);
  } catch (const InputError& error) {
    if (arguments.device == Device::cuda) throw;
    outcome.json["cuda"] = {{"available", false}, {"reason", error.what()}};
    outcome.text += fmt::format("CUDA  {}\n", error.what());
  }
  outcome.text +=
      fmt::format("--device auto uses {}.\n", outcome.json["device"].get<std::string>());
  return outcome;
}

}  // namespace taskdict::commands
