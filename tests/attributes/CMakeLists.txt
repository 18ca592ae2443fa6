taskdict_test(attributes
  SOURCES bits_test.cpp checkpoint_test.cpp learner_test.cpp model_test.cpp ranks_test.cpp
  LIBRARIES taskdict_attributes taskdict_cpu)
