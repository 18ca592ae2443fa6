taskdict_library(cpu
  SOURCES active_set.cpp assign_bits.cpp draw_rows.cpp packing.cpp coding.cpp cpu_backend.cpp descend.cpp gram.cpp landmark_tree.cpp
          gradient.cpp pooling.cpp quantise.cpp shrinkage.cpp support_solves.cpp
          tabulated_system.cpp updated_system.cpp
  ALONE simd.cpp
  PUBLIC taskdict_core
  PRIVATE hwy::hwy PkgConfig::openblas)
