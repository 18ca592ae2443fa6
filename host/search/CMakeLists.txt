taskdict_library(search
  SOURCES hamming.cpp real.cpp
  ALONE real_scans.cpp scans.cpp
  PUBLIC taskdict_evaluation
  PRIVATE hwy::hwy)

taskdict_library(index
  SOURCES entries.cpp index_file.cpp packing.cpp
  PUBLIC taskdict_files
  PRIVATE taskdict_models nlohmann_json::nlohmann_json)
