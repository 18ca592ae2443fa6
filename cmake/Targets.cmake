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

# Adds the .cpp files of each folder to a target. A folder is compiled and linted as one unit, which
# takes a fraction of the time. A file that Highway includes again for each instruction set cannot
# be part of one.
function(taskdict_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${files})
    string(MAKE_C_IDENTIFIER ${folder} unit)
    foreach(file IN LISTS files)
      file(STRINGS ${file} includes_itself REGEX "^#define HWY_TARGET_INCLUDE")
      if(NOT includes_itself)
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${unit})
      endif()
    endforeach()
  endforeach()
endfunction()

# For code that has no hot loop, and compiles faster so.
function(taskdict_optimise_lightly)
  foreach(target IN LISTS ARGN)
    if(NOT TASKDICT_SANITIZE)
      target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
  endforeach()
endfunction()

# taskdict_library(name FOLDERS folder... [PUBLIC library...] [PRIVATE library...]) defines the
# static library taskdict_<name>.
function(taskdict_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
  add_library(taskdict_${name} STATIC)
  taskdict_sources(taskdict_${name} ${arg_FOLDERS})
  target_link_libraries(taskdict_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  taskdict_warnings(taskdict_${name})
endfunction()

# taskdict_test(name [FULL] [FOLDERS folder...] [SOURCES file...] LIBRARIES library...) defines the
# GoogleTest program <name>_tests. Its tests have the label `quick`, or with FULL the label `full`,
# and the target quick_tests or full_tests builds it.
function(taskdict_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FULL" "" "FOLDERS;SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  set_source_files_properties(${arg_SOURCES} PROPERTIES UNITY_GROUP ${name})
  taskdict_sources(${name}_tests ${arg_FOLDERS})
  target_link_libraries(${name}_tests PRIVATE taskdict_test_support ${arg_LIBRARIES})
  taskdict_optimise_lightly(${name}_tests)
  set(label quick)
  if(arg_FULL)
    set(label full)
  endif()
  add_dependencies(${label}_tests ${name}_tests)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS ${label})
endfunction()
