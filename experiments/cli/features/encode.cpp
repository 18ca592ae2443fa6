#include "cli/features/rows.hpp"
#include "cli/outputs.hpp"
#include "io/array/npy.hpp"
#include "learn/attributes/model.hpp"
#include "search/packing.hpp"

namespace taskdict::commands {

Outcome encode_features(const Arguments& arguments, const StoredModel& stored, Console& console) {
  const BinaryModel model = to_binary_model(stored, arguments.model);
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Bits codes = encode_files(*backend, model, arguments, console);
  const Matrix<std::uint8_t> bytes = (arguments.packed ? packed_bytes : unpacked_bytes)(codes);
  write_bytes(arguments.out, encode_npy(bytes));
  return {
      {{"out", arguments.out},
       {"rows", bytes.rows()},
       {"columns", bytes.cols()},
       {"bits", codes.cols()},
       {"device", backend->name()}},
      fmt::format("Wrote {} codes of {} bits to {}\n", codes.rows(), codes.cols(), arguments.out)};
}

}  // namespace taskdict::commands
