cmake_minimum_required(VERSION 3.24)
# ParaView's package needs the C language.
project(Kinema VERSION 0.1.0 LANGUAGES C CXX)

option(KINEMA_PLUGIN "Build the ParaView plugin" ON)
option(KINEMA_VTK "Without the plugin, build the VTK module if VTK is found" ON)
option(KINEMA_PYTHON "Build the Python package kinema if VTK has Python" ON)
option(KINEMA_CUDA "Build the CUDA back end if nvcc is found" ON)
option(KINEMA_ALL_CARDS "Build the kernels for every card, as a package needs, not just this machine's" OFF)
option(KINEMA_SHIP_HIGHWAY "Install a copy of the Highway library beside the plugin" ON)
option(BUILD_TESTING "Build the tests and benchmarks" ON)
set(KINEMA_SANITIZE "" CACHE STRING "Sanitizers for the C++ code, as in address,undefined or thread")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(KinemaCompilers)
include(CMakeDependentOption)
include(GNUInstallDirs)

# Only the modules in use, since VTK looks for the dependencies of all that are asked for.
file(STRINGS filters/vtk.module KINEMA_VTK_COMPONENTS REGEX "^ +VTK::")
list(TRANSFORM KINEMA_VTK_COMPONENTS REPLACE "^ +VTK::" "")

if(SKBUILD)
  include(KinemaWheelVTK)
endif()
add_subdirectory(cuda)

include(KinemaFindVTK)
if(KINEMA_WITH_VTK)
  include(KinemaProxies)
  include(KinemaModule)
  if(KINEMA_WITH_PYTHON)
    include(KinemaPython)
  endif()
  include(KinemaPackage)
endif()
if(SKBUILD)
  include(KinemaWheel)
endif()

if(KINEMA_PLUGIN)
  cmake_dependent_option(KINEMA_GUI "Build KinemaGui, a second plugin with the Qt code" ON PARAVIEW_USE_QT OFF)
  set(plugin_files "${PROJECT_SOURCE_DIR}/xml/paraview.plugin")
  if(KINEMA_GUI)
    list(APPEND plugin_files "${PROJECT_SOURCE_DIR}/gui/paraview.plugin")
  endif()
  paraview_plugin_scan(
    PLUGIN_FILES ${plugin_files}
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON
    PROVIDES_PLUGINS plugins)
  paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION lib INSTALL_HEADERS OFF)
endif()

if(KINEMA_WITH_VTK)
  # All that `cmake --install` needs, without the tests.
  add_custom_target(kinema_installed)
  add_dependencies(kinema_installed ${KINEMA_MODULE} vtkKinemaFilters-hierarchy ${plugins} ${KINEMA_PYTHON_TARGET})
endif()

if(BUILD_TESTING)
  set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
  enable_testing()
  add_subdirectory(testing)
endif()
