find_program(KINEMA_PVPYTHON pvpython REQUIRED)
set(pvpython "${KINEMA_PVPYTHON}" --no-mpi --dr)
set(environment "KINEMA_PLUGIN=$<TARGET_FILE:Kinema>" PYTHONDONTWRITEBYTECODE=1)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name "${script}")
  foreach(device CPU CUDA)
    add_test(NAME "paraview.${name}.${device}" COMMAND ${pvpython} "${script}")
    set_tests_properties("paraview.${name}.${device}" PROPERTIES
      ENVIRONMENT "${environment};KINEMA_TEST_DEVICE=${device}"
      SKIP_RETURN_CODE ${KINEMA_SKIP_CODE} TIMEOUT 600)
    kinema_label_by_subject("paraview.${name}.${device}")
  endforeach()
endforeach()

# Every example is an image test.
file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.py")
list(FILTER examples EXCLUDE REGEX "/studio\\.py$")
foreach(example IN LISTS examples)
  get_filename_component(name "${example}" NAME_WE)
  add_test(NAME "image.${name}" COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" ${pvpython}
           "${CMAKE_CURRENT_SOURCE_DIR}/compare_example.py" "${example}")
  set_tests_properties("image.${name}" PROPERTIES
    ENVIRONMENT "${environment};KINEMA_TEST_OUTPUT=${CMAKE_CURRENT_BINARY_DIR}"
    FAIL_REGULAR_EXPRESSION "ERR\\|;WARN\\|" TIMEOUT 600)
  kinema_label_by_subject("image.${name}")
endforeach()

# These open render views, so they need a display.
file(GLOB scripts CONFIGURE_DEPENDS view_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/view_(.*)\\.py" "\\1" name "${script}")
  add_test(NAME "view.${name}" COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" ${pvpython} "${script}")
  set_tests_properties("view.${name}" PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
  kinema_label_by_subject("view.${name}")
endforeach()
