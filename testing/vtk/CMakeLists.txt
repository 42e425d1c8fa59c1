add_executable(kinema_pipeline pipeline.cpp)
target_link_libraries(kinema_pipeline PRIVATE Kinema::Filters)
target_compile_options(kinema_pipeline PRIVATE ${KINEMA_WARNINGS})
add_test(NAME vtk.pipeline COMMAND kinema_pipeline)

if(KINEMA_WITH_PYTHON)
  add_test(NAME vtk.python COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_classes.py")
  set(versions "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_versions.py")
  add_test(NAME vtk.cell_storage COMMAND ${versions} CellStorage)
  add_test(NAME vtk.ranges COMMAND ${versions} Ranges)
  set_tests_properties(vtk.python vtk.cell_storage vtk.ranges PROPERTIES TIMEOUT 300
    SKIP_RETURN_CODE ${KINEMA_SKIP_CODE}
    ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/${KINEMA_PYTHON_DESTINATION}")
endif()
