# One library a subject, each after those that it may include.
taskdict_library(core
  FOLDERS core
  PUBLIC taskdict_kernels fmt::fmt
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(taskdict_core PUBLIC . core/include)
target_compile_definitions(taskdict_core PUBLIC TASKDICT_VERSION="${PROJECT_VERSION}")

taskdict_library(linalg
  FOLDERS linalg linalg/sparse
  PUBLIC taskdict_core Eigen3::Eigen hwy::hwy taskdict_blas)

taskdict_library(io
  FOLDERS io io/array io/dataset io/matlab io/mesh io/store
  PUBLIC taskdict_core nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::assimp PkgConfig::libzip PkgConfig::matio PkgConfig::utf8proc PkgConfig::xxhash ZLIB::ZLIB
          pugixml::pugixml ${LIBCSV})
target_include_directories(taskdict_io SYSTEM PRIVATE ${UTFCPP_INCLUDE})
target_compile_definitions(taskdict_io PRIVATE ZLIB_CONST)

taskdict_library(backend FOLDERS backend backend/cpu PUBLIC taskdict_linalg)
# Or no loop with a square root is vectorised.
target_compile_options(taskdict_backend PRIVATE -fno-math-errno)
add_subdirectory(backend/mpi)

taskdict_library(geometry
  FOLDERS geometry/descriptors geometry/mesh geometry/perturb geometry/points geometry/spectral
  PUBLIC taskdict_io taskdict_linalg
  PRIVATE PkgConfig::xxhash ${OPENMESH_CORE})
target_include_directories(taskdict_geometry SYSTEM PRIVATE ${NANOFLANN_INCLUDE})

taskdict_library(search FOLDERS search PUBLIC taskdict_io taskdict_linalg)

taskdict_library(learn
  FOLDERS learn/attributes learn/attributes/relatedness learn/classifier learn/dictionary
          learn/predict learn/preprocess learn/shapes
  PUBLIC taskdict_backend taskdict_geometry taskdict_search)

taskdict_library(pipeline
  FOLDERS pipeline pipeline/attributes pipeline/config pipeline/search pipeline/shapes
  PUBLIC taskdict_learn tomlplusplus::tomlplusplus)
target_include_directories(taskdict_pipeline SYSTEM PUBLIC ${DLPACK_INCLUDE})
taskdict_optimise_lightly(taskdict_pipeline)

add_subdirectory(api)
if(TASKDICT_PYTHON)
  add_subdirectory(python)
endif()
