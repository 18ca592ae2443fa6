# LIBLINEAR is the SVM's reference, and no part of the program.
find_library(LIBLINEAR linear REQUIRED)

taskdict_test(prediction
  SOURCES agreement_test.cpp class_means_test.cpp label_retrieval_test.cpp predictor_test.cpp svm_test.cpp
  LIBRARIES taskdict_prediction taskdict_evaluation ${LIBLINEAR})
