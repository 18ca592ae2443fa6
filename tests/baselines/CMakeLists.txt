taskdict_test(baselines
  SOURCES hashes_test.cpp supervised_test.cpp trials_test.cpp
  LIBRARIES taskdict_experiments taskdict_cpu taskdict_files)
