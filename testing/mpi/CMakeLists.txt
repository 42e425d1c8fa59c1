find_program(KINEMA_MPIRUN mpirun REQUIRED)
find_program(KINEMA_PVBATCH pvbatch REQUIRED)
set(environment
  "KINEMA_PLUGIN=$<TARGET_FILE:Kinema>" PYTHONDONTWRITEBYTECODE=1
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/testing/paraview"
  # Open MPI, as root, on fewer cores than ranks, and with shared memory alone.
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 HWLOC_COMPONENTS=-gl
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none)

function(kinema_add_mpi_test name device)
  add_test(NAME "mpi.${name}" COMMAND ${ARGN})
  set_tests_properties("mpi.${name}" PROPERTIES
    ENVIRONMENT "${environment};KINEMA_TEST_DEVICE=${device}"
    SKIP_RETURN_CODE ${KINEMA_SKIP_CODE} PROCESSORS 2 TIMEOUT 400)
  kinema_label_by_subject("mpi.${name}")
endfunction()

# Each test_*.py runs on every rank.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name "${script}")
  set(rank_counts 1 2 3 4)
  if(name MATCHES "^(particle_physics|conditions)$")
    set(rank_counts 2 3) # they have many cases
  endif()
  foreach(ranks IN LISTS rank_counts)
    kinema_add_mpi_test("${name}.${ranks}" CPU "${KINEMA_MPIRUN}" -np ${ranks} "${KINEMA_PVBATCH}" --sym --dr "${script}")
  endforeach()
  kinema_add_mpi_test("${name}.2.CUDA" CUDA "${KINEMA_MPIRUN}" -np 2 "${KINEMA_PVBATCH}" --sym --dr "${script}")
endforeach()

foreach(ranks 1 2 3 4)
  kinema_add_mpi_test("batch.${ranks}" CPU "${KINEMA_MPIRUN}" -np ${ranks} "${KINEMA_PVBATCH}" --dr
    "${CMAKE_CURRENT_SOURCE_DIR}/batch.py" "${CMAKE_CURRENT_BINARY_DIR}/one_rank.npz")
  set_tests_properties("mpi.batch.${ranks}" PROPERTIES FAIL_REGULAR_EXPRESSION "ERR\\|;WARN\\|")
endforeach()
set_tests_properties(mpi.batch.1 PROPERTIES FIXTURES_SETUP one_rank)
set_tests_properties(mpi.batch.2 mpi.batch.3 mpi.batch.4 PROPERTIES FIXTURES_REQUIRED one_rank)

find_program(KINEMA_PVSERVER pvserver REQUIRED)
kinema_add_mpi_test(client CPU "${PROJECT_SOURCE_DIR}/scripts/headless"
  "${CMAKE_CURRENT_SOURCE_DIR}/with_server" "${KINEMA_MPIRUN}" "${KINEMA_PVSERVER}"
  "${KINEMA_PVPYTHON}" --no-mpi --dr "${CMAKE_CURRENT_SOURCE_DIR}/client.py")
set_tests_properties(mpi.client PROPERTIES FAIL_REGULAR_EXPRESSION "ERR\\|;WARN\\|")
