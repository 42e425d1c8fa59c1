# test_pyvista.py and test_wheel.py need the wheel, and scripts/test-wheel runs them.
set(environment "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/${KINEMA_PYTHON_DESTINATION}"
                PYTHONDONTWRITEBYTECODE=set:1)
foreach(device CPU CUDA)
  add_test(NAME "python.functions.${device}" COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/test_functions.py")
  set_tests_properties("python.functions.${device}" PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE ${KINEMA_SKIP_CODE}
    ENVIRONMENT_MODIFICATION "${environment};KINEMA_TEST_DEVICE=set:${device}")
endforeach()

if(KINEMA_PLUGIN)
  add_test(NAME python.like_paraview
           COMMAND "${KINEMA_PVPYTHON}" --no-mpi --dr "${CMAKE_CURRENT_SOURCE_DIR}/test_like_paraview.py")
  list(APPEND environment "KINEMA_PLUGIN=set:$<TARGET_FILE:Kinema>"
                          "PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/testing/paraview")
  set_tests_properties(python.like_paraview PROPERTIES TIMEOUT 300 ENVIRONMENT_MODIFICATION "${environment}")
endif()
