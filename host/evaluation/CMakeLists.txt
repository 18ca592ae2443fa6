taskdict_library(evaluation
  SOURCES classes.cpp optimality.cpp retrieval.cpp splits.cpp
  PUBLIC taskdict_core)
