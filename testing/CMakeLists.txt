# A test that exits with this code could not run here, and is reported as skipped.
set(KINEMA_SKIP_CODE 77)

# The subjects that scripts/test takes, each with a pattern for the scripts that test it. A unit test's subject is
# its folder.
set(KINEMA_SUBJECTS
  "time=time|upstream|paraview.play"
  "grid=grid|reader|solids|ocean|streaming|paraview.remedies"
  "equations=reaction_language|reaction_spelling|conditions"
  "linear=steady|effective_diffusivity|remove_divergence|paraview.diffusion"
  "conditions=conditions|steady"
  "balance=conditions|steady|effective_diffusivity|remove_divergence|paraview.diffusion"
  "steady=steady|effective_diffusivity|remove_divergence|heat_sink|age_of_air|electrode|bracket"
  "advection=advection|transport|back_ends|mpi.grids|dye|abc_flow|wake"
  "diffusion=diffusion|back_ends|mpi.grids|heat|conditions"
  "transport=transport|advection|diffusion|streaming|mpi.grids|conditions"
  "reaction=reaction|mpi.grids|fisher|fitzhugh|gray_scott|klausmeier|rietkerk|ten_species|spots|conditions"
  "mesh=mesh"
  "particles=particles|ftle|back_ends|streaklines|streamlines|mesh|vessel|inertia|walls|wind|releases|crossings|drift|pipe_bend|oil_spill"
  "concentration=concentration"
  "gravity=nbody|bodies|asteroid_gaps|galaxies|tree_collision|tidal_stream"
  "culling=cull"
  "sources=galaxy|galaxies|abc_flow")

function(kinema_label_by_subject test)
  foreach(entry IN LISTS KINEMA_SUBJECTS)
    string(REGEX MATCH "(.*)=(.*)" entry "${entry}")
    set(subject "${CMAKE_MATCH_1}")
    if(test MATCHES "${CMAKE_MATCH_2}")
      set_property(TEST "${test}" APPEND PROPERTY LABELS "${subject}")
    endif()
  endforeach()
endfunction()

find_program(KINEMA_XVFB Xvfb)
set(KINEMA_TESTS_WINDOW OFF)
if(KINEMA_PLUGIN AND KINEMA_GUI AND KINEMA_XVFB)
  set(KINEMA_TESTS_WINDOW ON)
elseif(KINEMA_PLUGIN AND KINEMA_GUI)
  message(STATUS "Kinema: Xvfb was not found, so no test opens ParaView's window")
endif()

# CTest reads this file, and every test inherits its environment: so none uses the user's cache of kernels.
file(CONFIGURE OUTPUT environment.cmake CONTENT [[set(ENV{KINEMA_CACHE_DIR} "@CMAKE_CURRENT_BINARY_DIR@")]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake")

# For unit/support, which the other C++ tests and the benchmarks use too.
include_directories(.)

add_subdirectory(unit)
if(KINEMA_WITH_CUDA)
  add_subdirectory(toolkit)
endif()
add_subdirectory(benchmarks)
add_subdirectory(fuzz)
if(KINEMA_WITH_VTK)
  add_subdirectory(vtk)
  add_subdirectory(robust)
  add_subdirectory(install)
endif()
if(KINEMA_PLUGIN)
  add_subdirectory(paraview)
  if(PARAVIEW_USE_MPI)
    add_subdirectory(mpi)
  endif()
  add_subdirectory(compatibility)
  add_subdirectory(docs)
endif()
if(KINEMA_TESTS_WINDOW)
  add_subdirectory(gui)
endif()
if(KINEMA_WITH_PYTHON)
  add_subdirectory(python)
endif()
