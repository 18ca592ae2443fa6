#include "core/installation.hpp"

#include <dlfcn.h>
#include <link.h>

#include "core/error.hpp"

namespace taskdict {
namespace {

constexpr const char* configs_below_prefix = "share/taskdict/configs";
constexpr const char* plugins_below_prefix = "lib/taskdict";

// Of the program or the shared library that holds this code. The loader has no name for a program.
Path find_own_folder() {
  Dl_info info{};
  void* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&find_own_folder), &info, &map, RTLD_DL_LINKMAP);
  const char* name = map == nullptr ? "" : static_cast<link_map*>(map)->l_name;
  std::error_code error;
  return canonical(Path(*name == '\0' ? "/proc/self/exe" : name), error).parent_path();
}

// Found at once, since the loader's name may be relative to a working folder that changes.
const Path own_folder = find_own_folder();

// The code lies in the prefix itself, or as deep as lib/x86_64-linux-gnu.
Path find_prefix() {
  Path folder = own_folder;
  for (int depth = 0; depth <= 2 && !folder.empty(); ++depth, folder = folder.parent_path()) {
    if (std::error_code error; is_directory(folder / configs_below_prefix, error)) return folder;
  }
  return {};
}

Path find_plugin(const char* file) {
  std::error_code error;
  if (exists(own_folder / file, error)) return own_folder / file;
  const Path prefix = find_prefix();
  const Path installed = prefix / plugins_below_prefix / file;
  return !prefix.empty() && exists(installed, error) ? installed : Path(file);
}

}  // namespace

Path installed_configs() {
  const Path prefix = find_prefix();
  return prefix.empty() ? prefix : prefix / configs_below_prefix;
}

void* plugin_symbol(const char* file, const char* symbol, int flags) {
  void* module = dlopen(find_plugin(file).c_str(), RTLD_NOW | flags);
  void* address = module == nullptr ? nullptr : dlsym(module, symbol);
  if (address == nullptr) throw input_error("{}", dlerror());
  return address;
}

}  // namespace taskdict
