// Host matrices as operands of a back end. The CPU's memory is the host's, so there they are used
// where they lie: a copy of the training samples would be a third of all memory.
#pragma once

#include "backend/device_matrix.hpp"

namespace taskdict {

inline bool shares_host_memory(const Backend& backend) {
  return backend.name() == "cpu";
}

/// `host` must outlive this, and not change.
class DeviceInput {
 public:
  DeviceInput(Backend& backend, ConstView host)
      : copy_(backend, shares_host_memory(backend) ? 0 : host.rows, host.cols), view_(host) {
    if (shares_host_memory(backend)) return;
    backend.upload(host.data, copy_.view().data, host.size() * sizeof(float));
    view_ = copy_.view();
  }

  ConstView view() const { return view_; }

 private:
  DeviceMatrix<> copy_;
  ConstView view_;
};

/// Calls fill(target), with a target of `host`'s shape on the device, and leaves that in `host`.
template <class Fill>
void fill_from_device(Backend& backend, View host, const Fill& fill) {
  if (shares_host_memory(backend)) {
    fill(host);
    return;
  }
  DeviceMatrix<> target(backend, host.rows, host.cols);
  fill(target.view());
  backend.download(target.data(), host.data, host.size() * sizeof(float));
}

}  // namespace taskdict
