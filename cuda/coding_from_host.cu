#include <utility>

#include "coding.hpp"
#include "compress.cuh"
#include "launch.cuh"

namespace taskdict::gpu {
namespace {

/// The codes of one block, packed on the GPU and then put in order on the host.
class PackedBlock {
 public:
  PackedBlock(const Stream& stream, Index rows, Index atoms)
      : stream_(stream),
        counts_(stream, 1 + 2 * rows),
        columns_(stream, rows * atoms),
        values_(stream, rows * atoms) {}

  /// Waits for the GPU.
  void pack(ConstView codes) {
    stream_.clear(counts_.data(), sizeof(int));
    const Launch launch(stream_, "compress", kernels::compress, blocks_for_rows(codes.rows));
    launch(codes, {counts_.data(), counts_.data() + 1, columns_.data(), values_.data()});
    const int total = stream_.fetch(counts_.data());
    host_extents_.resize(2 * codes.rows);
    host_columns_.resize(total);
    host_values_.resize(total);
  }

  /// Also waits for the earlier copies of `staging`.
  void append_to(CsrMatrix& codes, Staging& staging) {
    staging.download(counts_.data() + 1, host_extents_.data(), host_extents_.size() * sizeof(int));
    staging.download(columns_.data(), host_columns_.data(), host_columns_.size() * sizeof(int));
    staging.download(values_.data(), host_values_.data(), host_values_.size() * sizeof(float));
    staging.wait();
    for (std::size_t i = 0; i < host_extents_.size(); i += 2) {
      const int* columns = host_columns_.data() + host_extents_[i];
      const float* values = host_values_.data() + host_extents_[i];
      codes.columns.insert(codes.columns.end(), columns, columns + host_extents_[i + 1]);
      codes.values.insert(codes.values.end(), values, values + host_extents_[i + 1]);
      codes.end_row();
    }
  }

 private:
  const Stream& stream_;
  DeviceBuffer<int> counts_;
  DeviceBuffer<int> columns_;
  DeviceBuffer<float> values_;
  std::vector<int> host_extents_;
  std::vector<int> host_columns_;
  std::vector<float> host_values_;
};

struct Abandon {
  void operator()(Staging* staging) const { staging->abandon(); }
};

}  // namespace

// The host waits for each queue before the other touches the same memory.
CsrMatrix DeviceDictionary::code_from_host(ConstView signals, Transfers& transfers) const {
  const Index row_bytes = signals.cols * Index{sizeof(float)};
  const Index block =
      std::min({signals.rows, chunk_rows(), divide_up(limits_.staging_bytes, row_bytes)});
  const DeviceBuffer<float> inputs(stream_, 2 * block * signals.cols);
  const DeviceBuffer<float> dense(stream_, block * dictionary_.rows);
  PackedBlock packed(stream_, block, dictionary_.rows);
  stream_.wait();  // Memory from the pool is ready only in the order of its stream.
  const std::unique_ptr<Staging, Abandon> staging(&transfers.staging);

  const auto input = [&](Index first) {
    return View{inputs.data() + first / block % 2 * block * signals.cols,
                std::min(block, signals.rows - first), signals.cols};
  };
  const auto send = [&](Index first) {
    if (first >= signals.rows) return;
    staging->upload(signals.row(first), input(first).data, input(first).rows * row_bytes);
  };
  CsrMatrix codes{dictionary_.rows};
  send(0);
  staging->wait();
  for (Index first = 0; first < signals.rows; first += block) {
    bool has_exchanged = false;
    const auto exchange = [&] {
      if (std::exchange(has_exchanged, true)) return;
      send(first + block);
      packed.append_to(codes, *staging);
    };
    const View some{dense.data(), input(first).rows, codes.cols};
    code_chunk(input(first), Start::cold, some, exchange);
    exchange();
    packed.pack(some);
  }
  packed.append_to(codes, *staging);
  return codes;
}

}  // namespace taskdict::gpu
