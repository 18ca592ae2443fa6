#include <iostream>

#include "backend/devices.hpp"
#include "contract/fixture.hpp"

namespace taskdict {

std::unique_ptr<Backend> make_test_backend() {
  try {
    return make_backend(Device::cuda);
  } catch (const InputError& no_gpu) {
    std::cerr << no_gpu.what() << '\n';
    return nullptr;
  }
}

}  // namespace taskdict
