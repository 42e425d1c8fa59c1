file(GLOB classes CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" vtkKinema*.h)
list(TRANSFORM classes REPLACE "\\.h$" "")
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)

# Static, so that the plugin is one file.
vtk_module_add_module(Kinema::Filters FORCE_STATIC CLASSES ${classes} SOURCES ${sources})
vtk_module_link(Kinema::Filters PRIVATE "$<BUILD_INTERFACE:kinema_engine>")
vtk_module_compile_options(Kinema::Filters PRIVATE ${KINEMA_WARNINGS})
