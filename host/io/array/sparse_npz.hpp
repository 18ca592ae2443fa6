// The .npz files of scipy.sparse.save_npz.
#pragma once

#include "contract/csr_matrix.hpp"
#include "io/archive.hpp"

namespace taskdict {

/// By the names of its members.
bool is_sparse_npz(const Archive& archive);
bool is_sparse_npz(const Path& path);

/// From the formats "csr", "csc" and "coo", with values of any real type. Entries may come in any
/// order, and those at one place are added, as in SciPy. Errors start with `name`.
CsrMatrix decode_sparse_npz(const Archive& archive, const std::string& name);

}  // namespace taskdict
