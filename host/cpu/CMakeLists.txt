taskdict_library(cpu
  SOURCES active_set.cpp assign_bits.cpp coding.cpp cpu_backend.cpp descend.cpp draw_rows.cpp
          float64.cpp gradient.cpp gram.cpp landmark_tree.cpp normalise.cpp packing.cpp pooling.cpp
          quantise.cpp regions.cpp shrinkage.cpp updated_system.cpp
  ALONE pivoting.cpp region_gradient.cpp simd.cpp unroll.cpp unroll_adjoint.cpp
  PUBLIC taskdict_core
  PRIVATE hwy::hwy PkgConfig::openblas)
