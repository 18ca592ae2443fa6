# Any finding ends the program. The code that nvcc compiles is checked as the emulator builds it.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
# The checks that are added make g++ see uninitialised values where there are none.
set(options -D_GLIBCXX_ASSERTIONS -fno-omit-frame-pointer -O1 -g1 -Wno-maybe-uninitialized)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};${options}>")
add_link_options(${sanitizers})
