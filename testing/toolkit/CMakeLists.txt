# What can be checked with the CUDA Toolkit and no card.
find_package(GTest REQUIRED)

if(TARGET CUDA::nvrtc)
  add_executable(kinema_nvrtc_tests nvrtc_test.cpp "${PROJECT_SOURCE_DIR}/cuda/core/devices/nvrtc.cpp"
    "${PROJECT_SOURCE_DIR}/cuda/core/devices/kernel_cache.cpp" "${PROJECT_SOURCE_DIR}/cuda/core/operating_system.cpp")
  target_include_directories(kinema_nvrtc_tests PRIVATE "${PROJECT_SOURCE_DIR}/cuda")
  target_link_libraries(kinema_nvrtc_tests PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
  target_compile_options(kinema_nvrtc_tests PRIVATE ${KINEMA_WARNINGS} -O1)
  target_compile_definitions(kinema_nvrtc_tests PRIVATE "KINEMA_TOOLKIT_NVRTC=\"$<TARGET_FILE:CUDA::nvrtc>\""
    KINEMA_TOOLKIT_MAJOR=${CUDAToolkit_VERSION_MAJOR} KINEMA_TOOLKIT_MINOR=${CUDAToolkit_VERSION_MINOR})

  # A process for each, started so that the loader knows nothing of the Toolkit's folder.
  find_program(KINEMA_LOADER NAMES ld-linux-x86-64.so.2 ld-linux-aarch64.so.1 ld.so PATHS /lib64 /lib REQUIRED)
  file(STRINGS nvrtc_test.cpp names REGEX "^TEST_F")
  list(TRANSFORM names REPLACE "^TEST_F\\(([A-Za-z]+), ([A-Za-z]+).*" "\\1.\\2")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS nvrtc_test.cpp)
  foreach(name IN LISTS names)
    add_test(NAME "toolkit.${name}"
      COMMAND "${KINEMA_LOADER}" --inhibit-cache "$<TARGET_FILE:kinema_nvrtc_tests>" "--gtest_filter=${name}")
    set_tests_properties("toolkit.${name}" PROPERTIES TIMEOUT 300 SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]"
      ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=unset:;KINEMA_NVRTC=unset:")
  endforeach()
endif()
