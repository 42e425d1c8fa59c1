find_package(Python3 COMPONENTS Interpreter REQUIRED)
add_test(NAME docs.references COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_references.py")

set(python_path "${PROJECT_SOURCE_DIR}/testing/paraview")
if(KINEMA_WITH_PYTHON)
  string(APPEND python_path ":${PROJECT_BINARY_DIR}/${KINEMA_PYTHON_DESTINATION}")
endif()
add_test(NAME docs.snippets COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" "${KINEMA_PVPYTHON}" --no-mpi --dr
         "${CMAKE_CURRENT_SOURCE_DIR}/test_snippets.py")
set_tests_properties(docs.snippets PROPERTIES
  ENVIRONMENT "KINEMA_PLUGIN=$<TARGET_FILE:Kinema>;PYTHONPATH=${python_path};PYTHONDONTWRITEBYTECODE=1"
  TIMEOUT 600)

if(KINEMA_TESTS_WINDOW)
  find_program(KINEMA_PARAVIEW paraview REQUIRED)
  add_test(NAME docs.install_page COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" "${Python3_EXECUTABLE}" -B
           "${CMAKE_CURRENT_SOURCE_DIR}/test_install_page.py")
  set_tests_properties(docs.install_page PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "ERR\\|" ENVIRONMENT
    "KINEMA_BUILD=${PROJECT_BINARY_DIR};KINEMA_PARAVIEW=${KINEMA_PARAVIEW};KINEMA_PVPYTHON=${KINEMA_PVPYTHON}")
endif()
