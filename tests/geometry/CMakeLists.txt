taskdict_test(geometry
  SOURCES cache_test.cpp decimate_test.cpp describe_test.cpp eigensolver_test.cpp figures_test.cpp
          laplacian_test.cpp meshes.cpp reference_test.cpp surface_test.cpp
          delaunay_test.cpp scan_test.cpp
  LIBRARIES taskdict_geometry taskdict_files hwy::hwy)
