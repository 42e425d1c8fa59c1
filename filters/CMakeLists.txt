file(GLOB classes CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */vtkKinema*.h)
list(TRANSFORM classes REPLACE "\\.h$" "")
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)

vtk_module_add_module(Kinema::Filters CLASSES ${classes} SOURCES ${sources})
# The public headers are installed in one folder, so they include each other by name alone.
list(TRANSFORM classes REPLACE "(.*)/.*" "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/\\1>" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
vtk_module_include(Kinema::Filters PUBLIC ${folders} PRIVATE "${PROJECT_SOURCE_DIR}")
vtk_module_link(Kinema::Filters PRIVATE "$<BUILD_INTERFACE:kinema_engine>")
vtk_module_compile_options(Kinema::Filters PRIVATE ${KINEMA_WARNINGS})
get_target_property(module Kinema::Filters ALIASED_TARGET)
kinema_precompile(${module} vtkCellData.h vtkInformation.h vtkPointData.h vtkPolyData.h)
vtk_module_link_options(Kinema::Filters PRIVATE ${KINEMA_LINK_OPTIONS})
vtk_module_set_property(Kinema::Filters PROPERTY INSTALL_RPATH VALUE "$ORIGIN/Kinema" ${CMAKE_INSTALL_RPATH})

# A ParaView that is built on a separate VTK has its own headers elsewhere.
if(KINEMA_PLUGIN)
  find_path(KINEMA_PARAVIEW_HEADERS vtkMetaReader.h HINTS "${ParaView_PREFIX_PATH}/include" REQUIRED
            PATH_SUFFIXES "paraview-${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}" paraview)
  set_property(SOURCE pipeline/pipeline_walk.cpp PROPERTY COMPILE_OPTIONS -isystem "${KINEMA_PARAVIEW_HEADERS}")
endif()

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
