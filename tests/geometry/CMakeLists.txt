taskdict_test(geometry
  SOURCES reference_test.cpp
  LIBRARIES taskdict_geometry taskdict_files)
