file(GLOB classes CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" vtkKinema*.h)
list(TRANSFORM classes REPLACE "\\.h$" "")
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)

# Static, so that the plugin is one file.
vtk_module_add_module(Kinema::Filters FORCE_STATIC CLASSES ${classes} SOURCES ${sources})
vtk_module_link(Kinema::Filters PRIVATE "$<BUILD_INTERFACE:kinema_engine>")
vtk_module_compile_options(Kinema::Filters PRIVATE ${KINEMA_WARNINGS})

# The presets, as rows of {"name", "text"}.
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/presets/*.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(rows "")
foreach(preset IN LISTS presets)
  get_filename_component(name "${preset}" NAME_WE)
  file(READ "${preset}" text)
  string(APPEND rows "{\"${name}\", R\"preset(${text})preset\"},\n")
endforeach()
file(CONFIGURE OUTPUT preset_texts.inc CONTENT "@rows@" @ONLY)
