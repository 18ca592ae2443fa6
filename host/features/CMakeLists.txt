taskdict_library(features
  SOURCES class_list.cpp feature_set.cpp label_matrix.cpp label_names.cpp label_text.cpp
  PUBLIC taskdict_core
  PRIVATE taskdict_files)
