#pragma once

#include "attributes/options.hpp"
#include "settings/settings.hpp"

namespace taskdict {

/// Every key of the attribute method.
void bind_keys(Settings& settings, AttributeOptions& options);

/// The rules that tie several keys together. Throws InputError.
void check_together(const AttributeOptions& options);

}  // namespace taskdict
