#include <fmt/format.h>

#include "cli/features/rows.hpp"
#include "cli/outputs.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict::commands {

Outcome predict(const Arguments& arguments, Console& console) {
  const BinaryModel model = to_binary_model(read_model(arguments.model), arguments.model);
  if (model.predictor.kind == TargetKind::none) {
    throw input_error(
        "{}: was trained without labels, scores or classifier.clusters, so it predicts nothing",
        arguments.model);
  }
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Bits codes = encode_files(*backend, model, arguments, console);
  const TargetSet answers = taskdict::predict(model.predictor, codes);

  std::string lines;
  for (const float score : answers.scores) lines += fmt::format("{}\n", score);
  for (const std::vector<int>& labels : answers.labels) {
    Words names;
    for (const int label : labels) names.push_back(answers.names[label]);
    lines += fmt::format("{}\n", fmt::join(names, ","));
  }
  write_bytes(arguments.out, lines);
  return {{{"out", arguments.out}, {"rows", codes.rows()}, {"device", backend->name()}},
          fmt::format("Wrote {} predictions to {}\n", codes.rows(), arguments.out)};
}

}  // namespace taskdict::commands
