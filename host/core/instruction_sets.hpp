// The instruction sets that the vector loops are compiled for. Include this before Highway.
#pragma once

// Registers are kept in arrays, which vectors without a fixed size do not allow. The x86 sets left
// out would add build time and no speed.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)
