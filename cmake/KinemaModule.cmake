# The VTK module as a shared library, and the Python package that wraps it.

set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# The build tree is laid out as the installed one, so one run path, relative to each file, serves both.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Worker threads and output arrays point into the code for as long as the process lives. -Bsymbolic keeps the
# plugin's copy of it and the library's apart when a process loads both.
set(KINEMA_LINK_OPTIONS "LINKER:-z,nodelete" "LINKER:-Bsymbolic-functions" "LINKER:--as-needed"
                        "LINKER:--no-undefined")

vtk_module_scan(
  MODULE_FILES "${PROJECT_SOURCE_DIR}/filters/vtk.module"
  REQUEST_MODULES Kinema::Filters
  PROVIDES_MODULES modules
  HIDE_MODULES_FROM_CACHE ON
  ENABLE_TESTS OFF)
vtk_module_build(
  MODULES ${modules}
  PACKAGE KinemaFilters
  INSTALL_EXPORT KinemaFilters
  VERSION "${PROJECT_VERSION}"
  SOVERSION "${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}"
  ARCHIVE_DESTINATION lib
  LIBRARY_DESTINATION lib
  HEADERS_DESTINATION include/Kinema
  CMAKE_DESTINATION lib/cmake/Kinema)

if(KINEMA_WITH_PYTHON)
  set(KINEMA_PYTHON_DESTINATION "lib/python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR}/site-packages")
  set(KINEMA_PYTHON_TARGET vtkKinemaFiltersPython)
  vtk_module_wrap_python(
    MODULES ${modules}
    PYTHON_PACKAGE kinema
    MODULE_DESTINATION "${KINEMA_PYTHON_DESTINATION}"
    LIBRARY_DESTINATION lib
    BUILD_STATIC OFF
    INSTALL_HEADERS OFF)
  # The wrappers spend their compile time on the same headers, and no run time worth optimising.
  set_target_properties(${KINEMA_PYTHON_TARGET} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${KINEMA_PYTHON_TARGET} PRIVATE -O0)

  set(package "${KINEMA_PYTHON_DESTINATION}/kinema")
  file(CONFIGURE OUTPUT "${package}/__init__.py" @ONLY CONTENT [[
"""Kinema's VTK classes."""

from .vtkKinemaFilters import *

__version__ = "@PROJECT_VERSION@"
]])
  install(FILES "${PROJECT_BINARY_DIR}/${package}/__init__.py" DESTINATION "${package}" COMPONENT python)
endif()
