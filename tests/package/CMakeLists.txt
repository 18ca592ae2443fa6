# Programs and interpreters that were built without the sanitizers cannot load a library with them.
if(TASKDICT_SANITIZE)
  return()
endif()

add_test(NAME package.ExamplesBuildAgainstAMovedInstallation
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/library.sh ${PROJECT_BINARY_DIR})
if(TASKDICT_PYTHON)
  add_dependencies(full_tests taskdict_python)
  add_test(NAME package.WheelPassesThePythonSuite
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wheel.sh ${PROJECT_BINARY_DIR})
  # If Ctrl-C were lost, one fit would run for hours.
  set_tests_properties(package.WheelPassesThePythonSuite PROPERTIES TIMEOUT 900)
endif()
