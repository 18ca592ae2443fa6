#include "attributes/model_file.hpp"
#include "cli/features/rows.hpp"
#include "cli/outputs.hpp"
#include "files/npy.hpp"

namespace taskdict::commands {
namespace {

// A byte a bit; or, packed, bit k as bit k % 8 of byte k / 8, which is what Faiss reads.
Matrix<std::uint8_t> as_bytes(const Bits& codes, bool packed) {
  const int per_byte = packed ? 8 : 1;
  Matrix<std::uint8_t> bytes(codes.rows(), block_count(codes.cols(), per_byte));
  for (Index i = 0; i < codes.rows(); ++i) {
    codes.for_each_one(i, [&](Index k) { bytes(i, k / per_byte) |= 1 << k % per_byte; });
  }
  return bytes;
}

}  // namespace

Outcome encode_features(const Arguments& arguments, const StoredModel& stored, Console& console) {
  const AttributeModel model = to_attribute_model(stored, arguments.model);
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Bits codes = encode_files(*backend, model, arguments, console);
  const Matrix<std::uint8_t> bytes = as_bytes(codes, arguments.packed);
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
