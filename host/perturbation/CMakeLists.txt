taskdict_library(perturbation
  SOURCES contacts.cpp disc.cpp perturbation.cpp remeshing.cpp removal.cpp terrain.cpp welding.cpp
  PUBLIC taskdict_settings
  PRIVATE taskdict_geometry)
