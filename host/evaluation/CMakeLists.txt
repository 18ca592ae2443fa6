taskdict_library(evaluation
  SOURCES agreement.cpp classes.cpp metric.cpp optimality.cpp retrieval.cpp splits.cpp ties.cpp
  PUBLIC taskdict_core)
