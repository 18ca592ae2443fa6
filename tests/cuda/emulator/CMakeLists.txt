find_package(Boost REQUIRED COMPONENTS context)

taskdict_library(gpu_emulator
  SOURCES cublas.cpp hooks.cpp machine.cpp memory.cpp region.cpp scheduler.cpp stream.cpp watcher.cpp
  PRIVATE Boost::context)
target_include_directories(taskdict_gpu_emulator PUBLIC include)

# Compiles the .cu files among these sources as C++, with every access shown to the emulator.
function(taskdict_emulate)
  set(sources ${ARGN})
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${sources} PROPERTIES
    LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-O2;-fno-sanitize=all;-fsanitize=thread")
endfunction()
