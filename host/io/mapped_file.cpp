#include "io/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace taskdict {

MappedBytes map_file(const Path& path) {
  std::error_code pipe_has_none;
  const std::size_t size = file_size(path, pipe_has_none);
  const int descriptor = pipe_has_none ? -1 : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) return {};
  return {std::shared_ptr<void>(start, [size](void* mapped) { munmap(mapped, size); }),
          {static_cast<const char*>(start), size}};
}

void drop_pages(std::string_view mapped) {
  madvise(const_cast<char*>(mapped.data()), mapped.size(), MADV_DONTNEED);
}

}  // namespace taskdict
