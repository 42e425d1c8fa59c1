find_package(Threads REQUIRED)
find_package(hwy 1.0 REQUIRED GLOBAL)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
add_library(kinema_engine STATIC ${host_sources})
target_include_directories(kinema_engine PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(kinema_engine PUBLIC hwy::hwy PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(kinema_engine PRIVATE ${KINEMA_WARNINGS} ${KINEMA_VECTORISING})
kinema_precompile(kinema_engine)

if(KINEMA_WITH_CUDA)
  file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS *.cu)
  target_sources(kinema_engine PRIVATE ${device_sources})
  target_compile_definitions(kinema_engine PUBLIC KINEMA_WITH_CUDA)
  target_compile_options(kinema_engine PUBLIC
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xfatbin=-compress-all>")
  target_link_libraries(kinema_engine PRIVATE CUDA::cudart_static)
endif()
