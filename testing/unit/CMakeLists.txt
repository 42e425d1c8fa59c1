find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(kinema_unit_tests ${sources} "$<TARGET_OBJECTS:kinema_rows>")
target_link_libraries(kinema_unit_tests PRIVATE kinema_engine GTest::gtest_main hwy::hwy)
target_compile_options(kinema_unit_tests PRIVATE ${KINEMA_WARNINGS} -O1)
kinema_precompile(kinema_unit_tests gtest/gtest.h)

add_library(kinema_rows OBJECT advection/run_in_rows.cpp)
target_link_libraries(kinema_rows PRIVATE kinema_engine)
target_compile_options(kinema_rows PRIVATE ${KINEMA_WARNINGS} ${KINEMA_VECTORISING})

# Each test is labelled with its folder, for scripts/test.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/(.*)/[^/]*" "\\1" subject "${source}")
  list(APPEND subjects ${subject})
  file(STRINGS "${source}" suites REGEX "^TEST(_[FP])?\\(")
  list(TRANSFORM suites REPLACE "^[A-Z_]+\\(([A-Za-z0-9]+),.*" "\\1.*")
  list(APPEND suites_of_${subject} ${suites})
endforeach()
list(REMOVE_DUPLICATES subjects)
foreach(subject IN LISTS subjects)
  list(REMOVE_DUPLICATES suites_of_${subject})
  list(JOIN suites_of_${subject} ":" filter)
  gtest_discover_tests(kinema_unit_tests TEST_PREFIX unit. TEST_FILTER "${filter}" NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 300 LABELS ${subject})
endforeach()

# The runtime alone, so that a build under the thread sanitizer takes seconds.
file(GLOB runtime CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cuda/core/*.cpp"
  "${PROJECT_SOURCE_DIR}/cuda/core/devices/*.cpp")
list(FILTER runtime EXCLUDE REGEX "/nvrtc\\.cpp$")
add_executable(kinema_thread_tests EXCLUDE_FROM_ALL core/threads_test.cpp core/runtime_test.cpp ${runtime})
target_include_directories(kinema_thread_tests PRIVATE "${PROJECT_SOURCE_DIR}/cuda")
target_link_libraries(kinema_thread_tests PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
