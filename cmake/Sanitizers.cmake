# Any finding ends the program. The code that nvcc compiles is checked as the emulator builds it.
# Compiling is most of the time, so the preset takes clang, and only the numerical loops are optimised.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
set(hot "$<IN_LIST:$<TARGET_PROPERTY:NAME>,taskdict_linalg;taskdict_backend;taskdict_geometry;taskdict_learn>")
string(REPLACE ";" "$<SEMICOLON>" hot "${hot}")
set(CMAKE_CXX_FLAGS_RELEASE "")
add_compile_options(${sanitizers} -D_GLIBCXX_ASSERTIONS -fno-omit-frame-pointer -g1 $<${hot}:-O1>)
# The system's libraries are GCC's: names must be mangled as there, and its stable_sort is no fault.
add_compile_options(-fclang-abi-compat=17 -Wno-deprecated-declarations)
add_link_options(${sanitizers})
