find_package(GTest REQUIRED)
include(GoogleTest)

# Made of the module's own objects, so that it can count the pools, and so that the linker can put faults.cpp
# between them and what they call. The product needs no hook for that.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kinema_robust_tests ${sources} "${KINEMA_MODULE_OBJECTS}")
add_dependencies(kinema_robust_tests ${KINEMA_MODULE})
target_include_directories(kinema_robust_tests PRIVATE
  "$<TARGET_PROPERTY:${KINEMA_MODULE},INCLUDE_DIRECTORIES>")
target_link_libraries(kinema_robust_tests PRIVATE kinema_engine GTest::gtest_main
  VTK::CommonDataModel VTK::CommonExecutionModel VTK::CommonMath VTK::ParallelCore)
target_compile_options(kinema_robust_tests PRIVATE ${KINEMA_WARNINGS} -O0)
kinema_precompile(kinema_robust_tests gtest/gtest.h vtkPolyData.h)

set(wrapped _Znwm _ZN6kinema10MemoryPool8allocateEm _ZN6kinema13freeHostBytesEv)
if(KINEMA_WITH_CUDA)
  file(STRINGS cuda_faults.cpp calls REGEX "^KINEMA_")
  list(TRANSFORM calls REPLACE "^[A-Z_]+\\(([A-Za-z0-9]+),.*" "\\1")
  list(APPEND wrapped ${calls})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda_faults.cpp)
endif()
list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")
target_link_options(kinema_robust_tests PRIVATE ${wrapped}
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/own_templates.map")

gtest_discover_tests(kinema_robust_tests TEST_PREFIX robust. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
  DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 600)
