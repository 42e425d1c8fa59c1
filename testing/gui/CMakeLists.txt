# ParaView's own player presses the buttons of its real window, and calls the checks in the Python shell.
find_program(KINEMA_PARAVIEW paraview REQUIRED)
add_test(NAME gui.frustum_cull
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" "${KINEMA_PARAVIEW}" --no-mpi --dr --exit
          "--test-directory=${CMAKE_CURRENT_BINARY_DIR}" "--test-script=${CMAKE_CURRENT_SOURCE_DIR}/frustum_cull.xml")
set(environment
  "PV_PLUGIN_PATH=$<TARGET_FILE_DIR:Kinema>:$<TARGET_FILE_DIR:KinemaGui>"
  "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}" PYTHONDONTWRITEBYTECODE=1 "HOME=${CMAKE_CURRENT_BINARY_DIR}")
set_tests_properties(gui.frustum_cull PROPERTIES
  ENVIRONMENT "${environment}" PASS_REGULAR_EXPRESSION "Every check passed"
  FAIL_REGULAR_EXPRESSION "ERR\\|" TIMEOUT 600)
