#include "backend/code_search.hpp"

#include "backend/host_operands.hpp"

namespace taskdict {
namespace {

// `host` where it lies, or else its copy in `storage`.
template <class T>
MatrixView<T> on_device(Backend& backend, MatrixView<T> host, DeviceMatrix<T>& storage) {
  if (shares_host_memory(backend)) return host;
  storage = {backend, host.rows, host.cols};
  backend.upload(host.data, storage.view().data, host.size() * sizeof(T));
  return std::as_const(storage).view();
}

// rank(block, first_row, nearest) searches one block of the codes, which is on the device.
template <class Rank>
Neighbours<float> rank_in_blocks(Backend& backend, Index queries, ByteView codes, Index count,
                                 Index block_bytes, const Rank& rank) {
  if (count < 0) throw std::invalid_argument("nearest_codes: the count is negative");
  const Index block_rows = block_count(block_bytes, std::max<Index>(codes.cols, 1));
  Neighbours<float> best{{queries, 0}, {queries, 0}};
  DeviceMatrix<std::uint8_t> storage(backend, 0, 0);
  for (Index first = 0; first < codes.rows; first += block_rows) {
    const ByteView block = codes.slice(first, std::min(block_rows, codes.rows - first));
    DeviceMatrix<Index> rows(backend, queries, std::min(count, block.rows));
    DeviceMatrix<> distances(backend, queries, rows.cols());
    rank(on_device(backend, block, storage), first, RankedCodes{rows.view(), distances.view()});

    const Neighbours<float> earlier = std::exchange(best, {rows.download(), distances.download()});
    if (first == 0) continue;
    const Index kept = std::min(count, first + block.rows);
    const Neighbours<float> found = std::exchange(best, {{queries, kept}, {queries, kept}});
    parallel_for(queries, [&](Index q) {
      std::vector<RowDistance<float>> both;
      for (const auto& [part, start] : {std::pair(&earlier, Index{0}), std::pair(&found, first)}) {
        for (Index j = 0; j < part->rows.cols(); ++j)
          both.push_back({part->distances(q, j), start + part->rows(q, j)});
      }
      keep_best(std::move(both), q, best);
    });
  }
  return best;
}

}  // namespace

Neighbours<float> nearest_codes(Backend& backend, ByteView queries, ByteView codes, Index count,
                                Index block_bytes) {
  DeviceMatrix<std::uint8_t> storage(backend, 0, 0);
  queries = on_device(backend, queries, storage);
  return rank_in_blocks(backend, queries.rows, codes, count, block_bytes,
                        [&](ByteView block, Index, const RankedCodes& nearest) {
                          backend.rank_by_hamming(queries, block, nearest);
                        });
}

Neighbours<float> nearest_codes(Backend& backend, const WeightedQueries& queries, ByteView codes,
                                Index count, Index block_bytes) {
  DeviceMatrix<int> storage(backend, 0, 0);
  DeviceMatrix<> scale_storage(backend, 0, 0);
  const MatrixView<int> weights = on_device(backend, queries.weights, storage);
  return rank_in_blocks(backend, weights.rows, codes, count, block_bytes,
                        [&](ByteView block, Index first, const RankedCodes& nearest) {
                          const ConstView scales = {queries.scales + first, block.rows, 1};
                          backend.rank_by_weights(
                              {weights, on_device(backend, scales, scale_storage).data}, block,
                              nearest);
                        });
}

}  // namespace taskdict
