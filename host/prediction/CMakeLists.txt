taskdict_library(prediction
  SOURCES axes.cpp class_means.cpp margin.cpp nearest.cpp pending_changes.cpp predictor.cpp ridge.cpp
          simplex.cpp svm.cpp
  PUBLIC taskdict_core
  PRIVATE taskdict_clustering taskdict_cpu taskdict_evaluation)
