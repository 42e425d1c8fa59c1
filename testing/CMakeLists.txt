# A test that exits with this code could not run here, and is reported as skipped.
set(KINEMA_SKIP_CODE 77)

add_subdirectory(unit)
add_subdirectory(benchmarks)
add_subdirectory(fuzz)
if(KINEMA_PLUGIN)
  add_subdirectory(paraview)
endif()
if(KINEMA_PLUGIN AND KINEMA_GUI)
  add_subdirectory(gui)
endif()
