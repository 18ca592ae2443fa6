#include "attributes/reuse.hpp"

#include "attributes/model_file.hpp"
#include "core/share.hpp"

namespace taskdict {

TrainedAttributeModel reuse_model_file(Backend& backend, const Path& file,
                                       const Matrix<float>& features, const Targets& targets,
                                       const PredictorOptions& options, Random random,
                                       Ranks& ranks) {
  const AttributeModel model = to_attribute_model(read_model(file), file);
  return naming(file, [&]() -> TrainedAttributeModel {
    return {with_new_predictor(backend, model, features, targets, options, random, ranks),
            {},
            Share(features.rows(), ranks).gather(encode_features(backend, model, features))};
  });
}

}  // namespace taskdict
