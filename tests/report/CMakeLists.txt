taskdict_test(report
  SOURCES browser.cpp browser_test.cpp document_test.cpp plot_test.cpp raster_test.cpp
          shape_pictures_test.cpp text_test.cpp ../geometry/meshes.cpp
  LIBRARIES taskdict_report taskdict_cpu taskdict_files nlohmann_json::nlohmann_json)
target_compile_definitions(report_tests PRIVATE
  TASKDICT_PAGE_CHECKS="${CMAKE_CURRENT_SOURCE_DIR}/page_checks.js")
