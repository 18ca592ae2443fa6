# Stands in for the top CMakeLists.txt when a wheel is packed from the build folder BUILT, so that
# nothing is compiled twice and that folder's configuration is left alone.
cmake_minimum_required(VERSION 3.25)
project(taskdict_prebuilt LANGUAGES NONE)
install(SCRIPT ${BUILT}/cmake_install.cmake ALL_COMPONENTS)
