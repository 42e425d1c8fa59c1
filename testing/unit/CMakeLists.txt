find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kinema_unit_tests ${sources})
target_link_libraries(kinema_unit_tests PRIVATE kinema_engine GTest::gtest_main hwy::hwy)
target_compile_options(kinema_unit_tests PRIVATE ${KINEMA_WARNINGS} -O1)
gtest_discover_tests(kinema_unit_tests TEST_PREFIX unit. NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
