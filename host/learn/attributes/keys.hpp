#pragma once

#include "core/key_table.hpp"
#include "learn/attributes/options.hpp"

namespace taskdict {

/// Every key of the attribute method.
void bind_keys(KeyTable& settings, AttributeOptions& options);

/// The rules that tie several keys together. Throws InputError.
void check_together(const AttributeOptions& options);

}  // namespace taskdict
