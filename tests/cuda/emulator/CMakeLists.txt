find_package(Boost REQUIRED COMPONENTS context)
# Debian's libthrust-dev. The Thrust of a toolkit brings in the real runtime's headers.
find_path(TASKDICT_THRUST_HEADERS thrust/version.h REQUIRED)

taskdict_library(gpu_emulator FOLDERS . PRIVATE Boost::context taskdict_blas)
target_include_directories(taskdict_gpu_emulator PUBLIC include)
target_include_directories(taskdict_gpu_emulator SYSTEM INTERFACE ${TASKDICT_THRUST_HEADERS})
target_compile_definitions(taskdict_gpu_emulator
  INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
  PRIVATE $<$<BOOL:${TASKDICT_SANITIZE}>:TASKDICT_SANITIZE>)

# Compiles the .cu files among these sources as C++, with every access shown to the emulator.
function(taskdict_emulate)
  set(sources ${ARGN})
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${sources} PROPERTIES
    LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-O2;-fno-sanitize=all;-fsanitize=thread")
endfunction()
