// Warnings about settings and collections that are likely to be mistakes.
#pragma once

#include "core/key_table.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {

/// Of keys that ask for something which a training on these files will not do.
Words idle_key_warnings(const ShapeOptions& options, std::span<const FileCheck> checks);

/// Under `Scaling::collection`, of meshes that seem to be in other units than the rest, or than
/// the training meshes if the options have their scale already.
Words size_warnings(const ShapeOptions& options, std::span<const FileCheck> checks,
                    const Namer& name);

}  // namespace taskdict
