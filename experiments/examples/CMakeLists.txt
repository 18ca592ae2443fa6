# A project of its own, which uses an installed taskdict:
#   cmake -S experiments/examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(taskdict_examples LANGUAGES CXX)

find_package(taskdict 0.1 REQUIRED)

foreach(example attributes shapes)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE taskdict::taskdict)
endforeach()
