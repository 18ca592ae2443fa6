#include "learn/attributes/reuse.hpp"

#include "core/row_partition.hpp"
#include "learn/attributes/model_file.hpp"

namespace taskdict {

TrainedBinaryModel reuse_model_file(Backend& backend, const Path& file,
                                    const Matrix<float>& features, const TargetSet& targets,
                                    const PredictorOptions& options, Random random,
                                    Communicator& ranks) {
  const BinaryModel model = to_binary_model(read_model(file), file);
  return with_error_context(file, [&]() -> TrainedBinaryModel {
    return {with_new_predictor(backend, model, features, targets, options, random, ranks),
            {},
            RowPartition(features.rows(), ranks).gather(encode_features(backend, model, features))};
  });
}

}  // namespace taskdict
