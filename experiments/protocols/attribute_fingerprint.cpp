#include "protocols/attribute_fingerprint.hpp"

#include "io/array/matrix_file.hpp"
#include "io/store/fingerprint.hpp"

namespace taskdict {

std::uint64_t fingerprint_of(const FeatureSet& set, Communicator& ranks) {
  Fingerprint print;
  print.add(set.features.cols())
      .add_shared(set.features.values(), ranks)
      .add<float>(set.targets.scores);
  for (const std::string& name : set.targets.names) print.add(name);
  for (const std::vector<int>& labels : set.targets.labels) print.add<int>(labels);
  return print.value();
}

std::vector<Path> further_files(const Path& folder, const JobConfig& config) {
  const FeatureProtocol& protocol = config.feature_protocol;
  const RelatednessOptions& relatedness = config.attributes.relatedness;
  std::vector<Path> files;
  for (const Path& source :
       {folder / protocol.classes, folder / protocol.novel_classes, folder / protocol.attributes,
        folder / protocol.attribute_classes, folder / relatedness.file, folder / relatedness.nodes,
        Path(protocol.dictionary)}) {
    const Path file = MatrixSource(source).path;
    if (std::error_code error; is_regular_file(file, error)) files.push_back(file);
  }
  return files;
}

}  // namespace taskdict
