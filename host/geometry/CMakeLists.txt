taskdict_library(geometry
  SOURCES blocks.cpp cuts.cpp describe.cpp descriptors.cpp eigensolver.cpp factor_pattern.cpp
          figures.cpp isosurface.cpp krylov_basis.cpp lanczos.cpp laplacian.cpp manifold.cpp
          ordering.cpp seams.cpp slicing.cpp slivers.cpp sparse.cpp spectrum.cpp surface.cpp
          topology.cpp tufted_cover.cpp
  ALONE block_kernels.cpp decimate.cpp ldlt.cpp
  PUBLIC taskdict_core
  PRIVATE taskdict_files Eigen3::Eigen hwy::hwy PkgConfig::openblas PkgConfig::xxhash
          ${OPENMESH_CORE})
