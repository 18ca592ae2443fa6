// The names of a Preprocessor's arrays, in the order of their use. docs/preprocessing.md has their
// shapes.
#pragma once

namespace taskdict::array_name {

inline constexpr const char* mean = "mean";
inline constexpr const char* spread = "spread";
inline constexpr const char* projection = "projection";
inline constexpr const char* principal = "principal";
inline constexpr const char* damping = "damping";
inline constexpr const char* landmarks = "landmarks";
inline constexpr const char* smoothing = "smoothing";
inline constexpr const char* weights = "weights";
inline constexpr const char* output_mean = "output_mean";
inline constexpr const char* output_spread = "output_spread";

}  // namespace taskdict::array_name
