taskdict_test(features
  SOURCES class_list_test.cpp class_table_test.cpp feature_set_test.cpp hierarchy_test.cpp
          neighbours_test.cpp relatedness_test.cpp stored_labels_test.cpp
  LIBRARIES taskdict_features taskdict_relatedness taskdict_files)
