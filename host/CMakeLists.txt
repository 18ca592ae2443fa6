add_subdirectory(core)
add_subdirectory(files)
add_subdirectory(geometry)
