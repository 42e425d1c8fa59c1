add_executable(kinema_pipeline pipeline.cpp)
target_link_libraries(kinema_pipeline PRIVATE Kinema::Filters)
target_compile_options(kinema_pipeline PRIVATE ${KINEMA_WARNINGS})
add_test(NAME vtk.pipeline COMMAND kinema_pipeline)

if(KINEMA_WITH_PYTHON)
  add_test(NAME vtk.python COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_classes.py")
  set_tests_properties(vtk.python PROPERTIES TIMEOUT 300
    ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/${KINEMA_PYTHON_DESTINATION}")
endif()
