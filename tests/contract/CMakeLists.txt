add_library(taskdict_assignment_problem STATIC assignment_problem.cpp)
target_link_libraries(taskdict_assignment_problem PUBLIC taskdict_test_support taskdict_backend)

# One suite for every back end: a program links it and defines make_test_backend().
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_library(taskdict_contract_suite OBJECT ${sources})
target_link_libraries(taskdict_contract_suite PUBLIC taskdict_assignment_problem taskdict_learn)
set_target_properties(taskdict_contract_suite PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
taskdict_optimise_lightly(taskdict_assignment_problem taskdict_contract_suite)
