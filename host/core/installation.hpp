// The files that come with this code, found from where it lies, so that an installation can move.
#pragma once

#include "core/bytes.hpp"

namespace taskdict {

/// share/taskdict/configs of the installation or build folder; empty if there is none.
Path installed_configs();

/// The address of `symbol` in the module `file`, such as libtaskdict_cuda.so, which lies beside
/// this code, in the installation's lib/taskdict, or on the loader's path. The module stays loaded.
/// `flags` are more of dlopen's. Throws InputError with the loader's reason.
void* plugin_symbol(const char* file, const char* symbol, int flags = 0);

}  // namespace taskdict
