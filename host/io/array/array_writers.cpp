#include "io/array/array_writers.hpp"
#include <array>
#include "io/archive.hpp"

namespace taskdict {

SparseWriter::SparseWriter(const Path& target, Index cols)
    : values_(target), columns_(target), starts_(target), archive_(target), cols_(cols) {
  starts_.append(bytes_of<Index>({&nonzeros_, 1}));
}

void SparseWriter::append(const CsrMatrix& block) {
  std::vector<Index> ends(block.starts.begin() + 1, block.starts.end());
  for (Index& end : ends) end += nonzeros_;
  starts_.append(bytes_of<Index>(ends));
  columns_.append(bytes_of<int>(block.columns));
  values_.append(bytes_of<float>(block.values));
  rows_ += block.rows();
  nonzeros_ += block.nonzeros();
}

const Spool& SparseWriter::finish() {
  const auto vector = [](const std::string& type, Index size, const Spool& entries) {
    return [header = npy_header(type, std::to_string(size) + ","), &entries](const ByteSink& put) {
      put(header);
      entries.read(put);
    };
  };
  const std::array shape = {rows_, cols_};
  const StreamedArchive members = {
      {"data.npy", vector(npy_type<float>(), nonzeros_, values_)},
      {"indices.npy", vector(npy_type<int>(), nonzeros_, columns_)},
      {"indptr.npy", vector(npy_type<Index>(), rows_ + 1, starts_)},
      {"format.npy", [](const ByteSink& put) { put(npy_header("|S3", "") + "csr"); }},
      {"shape.npy", [&](const ByteSink& put) {
         put(npy_header(npy_type<Index>(), "2,").append(bytes_of<Index>(shape)));
       }}};
  encode_archive(members, [&](std::string_view piece) { archive_.append(piece); });
  return archive_;
}

}  // namespace taskdict
