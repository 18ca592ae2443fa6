taskdict_test(perturbation
  SOURCES measures.cpp perturbation_test.cpp transformations_test.cpp ../geometry/meshes.cpp
  LIBRARIES taskdict_perturbation taskdict_geometry taskdict_files)
