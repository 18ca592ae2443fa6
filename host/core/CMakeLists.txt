taskdict_library(core
  SOURCES algebra.cpp bits.cpp bytes.cpp eigenpairs.cpp interruption.cpp parallel.cpp random.cpp
          targets.cpp
  ALONE binary_product.cpp
  PUBLIC taskdict_kernels fmt::fmt
  PRIVATE hwy::hwy OpenMP::OpenMP_CXX PkgConfig::openblas)
# Every part of host/ links this one, and so sees the others' headers as "part/header.hpp".
target_include_directories(taskdict_core PUBLIC ${PROJECT_SOURCE_DIR}/host)
