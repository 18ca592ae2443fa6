# The component `program` is the program with its configs and plugins, and `library` is what
# find_package(taskdict) finds. host/devices/installation.cpp knows the two fixed folders.
include(GNUInstallDirs)

install(TARGETS taskdict COMPONENT program)
install(DIRECTORY configs DESTINATION share/taskdict COMPONENT program)
foreach(plugin taskdict_cuda taskdict_mpi)
  if(TARGET ${plugin})
    install(TARGETS ${plugin} DESTINATION lib/taskdict COMPONENT program)
  endif()
endforeach()

# So that configs have their names in the build folder too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/taskdict)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/taskdict/configs SYMBOLIC)
