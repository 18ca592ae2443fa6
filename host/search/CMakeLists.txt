taskdict_library(search
  SOURCES hamming.cpp
  ALONE scans.cpp
  PUBLIC taskdict_core
  PRIVATE hwy::hwy)
