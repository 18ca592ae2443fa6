taskdict_test(preprocessing
  SOURCES embedding_test.cpp linear_test.cpp regression_test.cpp robustness_test.cpp
  LIBRARIES taskdict_preprocessing taskdict_cpu taskdict_files)
