# ParaView's own player presses the buttons of its real window, and calls the checks in the Python shell.
find_program(KINEMA_PARAVIEW paraview REQUIRED)
# Qt 6.10 warns about ParaView's colour editor while it holds a lock, which the Python shell may need to print that.
set(qt_settings "")
if(PARAVIEW_QT_MAJOR_VERSION GREATER 5)
  set(qt_settings QT_LOGGING_RULES=default.warning=false)
endif()

add_test(NAME gui.frustum_cull
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" "${KINEMA_PARAVIEW}" --no-mpi --dr --exit
          "--test-directory=${CMAKE_CURRENT_BINARY_DIR}" "--test-script=${CMAKE_CURRENT_SOURCE_DIR}/frustum_cull.xml")
set(environment
  "PV_PLUGIN_PATH=$<TARGET_FILE_DIR:Kinema>:$<TARGET_FILE_DIR:KinemaGui>"
  "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}" PYTHONDONTWRITEBYTECODE=1 "HOME=${CMAKE_CURRENT_BINARY_DIR}" ${qt_settings})
set_tests_properties(gui.frustum_cull PROPERTIES
  ENVIRONMENT "${environment}" PASS_REGULAR_EXPRESSION "Every check passed"
  FAIL_REGULAR_EXPRESSION "ERR\\|" TIMEOUT 600)

# One launch of ParaView, which plays runs/NAME.xml for each name after `plugins`.
function(kinema_add_gui_test name plugins)
  add_test(NAME "gui.${name}" COMMAND "${PROJECT_SOURCE_DIR}/scripts/headless" "${Python3_EXECUTABLE}"
           "${CMAKE_CURRENT_SOURCE_DIR}/play.py" ${ARGN})
  set(environment "PV_PLUGIN_PATH=${plugins}" "KINEMA_PARAVIEW=${KINEMA_PARAVIEW}"
                  "KINEMA_PVPYTHON=${KINEMA_PVPYTHON}" PYTHONDONTWRITEBYTECODE=1 ${qt_settings})
  set_tests_properties("gui.${name}" PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1800)
endfunction()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(alone "$<TARGET_FILE_DIR:Kinema>")
set(both "${alone}:$<TARGET_FILE_DIR:KinemaGui>")
kinema_add_gui_test(grids "${both}" AnalyticFlow AdvectField DiffuseField ReactionDiffusion FTLE presets mistakes)
kinema_add_gui_test(conditions "${both}" SteadyState EffectiveDiffusivity RemoveDivergence examples)
kinema_add_gui_test(points "${both}" AdvectParticles ParticleConcentration Streamlines Galaxy NBody abort)
kinema_add_gui_test(without_gui_plugin "${alone}" FrustumCull line help)

if(TARGET kinema_help)
  add_test(NAME gui.help_pages COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_help_pages.py")
  set_tests_properties(gui.help_pages PROPERTIES ENVIRONMENT "KINEMA_PROXIES=${PROJECT_BINARY_DIR}/xml")
endif()
