# Any finding ends the program. The code that nvcc compiles is checked as the emulator builds it.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-D_GLIBCXX_ASSERTIONS;-fno-omit-frame-pointer;-O1;-g1>")
add_link_options(${sanitizers})
