# Turns on the project's warnings for the C++ sources of a target.
function(taskdict_warnings target)
  # A unit of several files is no header, as -Wsubobject-linkage would take it to be.
  set(flags -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wfloat-conversion
            $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  if(TASKDICT_WERROR)
    list(APPEND flags -Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

# taskdict_library(name [SOURCES file...] [ALONE file...] [PUBLIC library...] [PRIVATE library...])
# defines the static library taskdict_<name>. SOURCES are compiled and linted as one unit, which
# takes a fraction of the time; each file of ALONE is a unit of its own.
function(taskdict_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;ALONE;PUBLIC;PRIVATE")
  add_library(taskdict_${name} STATIC ${arg_SOURCES} ${arg_ALONE})
  set_target_properties(taskdict_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(${arg_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(taskdict_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  taskdict_warnings(taskdict_${name})
endfunction()

# taskdict_test(name SOURCES file... LIBRARIES library...) defines the GoogleTest program
# <name>_tests. Its sources are compiled as one unit, since the test frameworks' headers take far
# longer to compile than the tests.
function(taskdict_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE taskdict_test_support ${arg_LIBRARIES})
  target_compile_options(${name}_tests PRIVATE -O1)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()
