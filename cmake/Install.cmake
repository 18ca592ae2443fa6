# The component `runtime` is all that a wheel shares with an installation, and `development` is what
# find_package(taskdict) needs beside it. host/core/installation.cpp knows the two fixed folders.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS taskdict COMPONENT runtime)
install(DIRECTORY configs DESTINATION share/taskdict COMPONENT runtime)
foreach(plugin taskdict_cuda taskdict_mpi)
  if(TARGET ${plugin})
    install(TARGETS ${plugin} DESTINATION lib/taskdict COMPONENT runtime)
  endif()
endforeach()

install(TARGETS taskdict_api EXPORT taskdict
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
  FILE_SET HEADERS COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES kernels/contract/csr_matrix.hpp kernels/contract/matrix_view.hpp
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/taskdict/contract COMPONENT development)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/taskdict)
install(EXPORT taskdict NAMESPACE taskdict:: FILE taskdictConfig.cmake
  DESTINATION ${package_folder} COMPONENT development)
set(version_file ${PROJECT_BINARY_DIR}/taskdictConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(FILES ${version_file} DESTINATION ${package_folder} COMPONENT development)

# In a wheel, the prefix is the folder of the Python package.
if(TASKDICT_PYTHON)
  set_target_properties(taskdict_python PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
  if(TARGET taskdict_cuda) # The extra `cuda` installs NVIDIA's wheels beside ours.
    set_target_properties(taskdict_cuda PROPERTIES
      INSTALL_RPATH "$ORIGIN/../../../nvidia/cublas/lib;$ORIGIN/../../../nvidia/cusolver/lib")
  endif()
  install(TARGETS taskdict_python DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
endif()

# So that configs have their names in the build folder too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/taskdict)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/taskdict/configs SYMBOLIC)
