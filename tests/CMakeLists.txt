find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(taskdict_test_support STATIC support/support.cpp)
target_include_directories(taskdict_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(taskdict_test_support PUBLIC taskdict_core GTest::gmock rapidcheck)

add_subdirectory(contract)
add_subdirectory(cpu)
add_subdirectory(files)
add_subdirectory(geometry)
add_subdirectory(cuda)
