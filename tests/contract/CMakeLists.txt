taskdict_library(assignment_problem SOURCES assignment_problem.cpp PUBLIC taskdict_test_support)

# One suite for every back end: a program links it and defines make_test_backend().
add_library(taskdict_contract_suite OBJECT
  assignment_test.cpp attributes_test.cpp coding_test.cpp descend_test.cpp drawing_test.cpp
  gradient_test.cpp learnt_parts_test.cpp
  memory_test.cpp network_test.cpp normalise_test.cpp packing_test.cpp
  pooling_test.cpp positive_definite_test.cpp product_test.cpp quantise_test.cpp training_test.cpp)
target_link_libraries(taskdict_contract_suite
  PUBLIC taskdict_assignment_problem taskdict_attributes taskdict_devices taskdict_files taskdict_shapes
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(taskdict_contract_suite PRIVATE -O1)
set_target_properties(taskdict_contract_suite PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
