find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(kinema_unit_tests ${sources})
target_link_libraries(kinema_unit_tests PRIVATE kinema_engine GTest::gtest_main hwy::hwy)
target_compile_options(kinema_unit_tests PRIVATE ${KINEMA_WARNINGS} -O1)
gtest_discover_tests(kinema_unit_tests TEST_PREFIX unit. NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

# The runtime alone, so that a build under the thread sanitizer takes seconds.
file(GLOB runtime CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cuda/core/*.cpp"
  "${PROJECT_SOURCE_DIR}/cuda/core/devices/*.cpp")
list(FILTER runtime EXCLUDE REGEX "/nvrtc\\.cpp$")
add_executable(kinema_thread_tests EXCLUDE_FROM_ALL core/threads_test.cpp core/runtime_test.cpp ${runtime})
target_include_directories(kinema_thread_tests PRIVATE "${PROJECT_SOURCE_DIR}/cuda")
target_link_libraries(kinema_thread_tests PRIVATE GTest::gtest_main)
