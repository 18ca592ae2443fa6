taskdict_library(baselines
  SOURCES baselines.cpp class_attributes.cpp hash.cpp itq.cpp least_squares.cpp real_features.cpp
          unsupervised.cpp
  PUBLIC taskdict_prediction taskdict_preprocessing
  PRIVATE taskdict_evaluation)
