file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(KINEMA_WITH_CUDA)
  file(GLOB peers CONFIGURE_DEPENDS *.cu)
endif()
add_executable(kinema_bench ${sources} ${peers})
target_link_libraries(kinema_bench PRIVATE kinema_engine hwy::hwy)
target_compile_options(kinema_bench PRIVATE ${KINEMA_WARNINGS})
kinema_precompile(kinema_bench)

# With Highway beside it, the program can be copied to a host that has none of the build's packages.
get_target_property(highway_type hwy::hwy TYPE)
if(highway_type STREQUAL SHARED_LIBRARY)
  add_custom_command(TARGET kinema_bench POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy
    "$<TARGET_FILE:hwy::hwy>" "$<TARGET_FILE_DIR:kinema_bench>/$<TARGET_SONAME_FILE_NAME:hwy::hwy>")
endif()

find_program(KINEMA_BENCH_PYTHON python3)
if(KINEMA_BENCH_PYTHON)
  set(smoke_test "${KINEMA_BENCH_PYTHON}" -B -m driver.smoke_test --engine "$<TARGET_FILE:kinema_bench>")
  if(KINEMA_PLUGIN)
    list(APPEND smoke_test --plugin "$<TARGET_FILE:Kinema>")
  endif()
  add_test(NAME benchmarks.quick COMMAND ${smoke_test} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(benchmarks.quick PROPERTIES PROCESSORS 2 TIMEOUT 900
    ENVIRONMENT "KINEMA_WITH_MPI=$<BOOL:${PARAVIEW_USE_MPI}>")
endif()
