# The VTK module as a shared library.

set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# The build tree is laid out as the installed one, so one run path, relative to each file, serves both.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(SKBUILD)
  # A wheel cannot hold the links that name a library's versions.
  set(library_versions "")
else()
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
  set(library_versions VERSION "${PROJECT_VERSION}" SOVERSION "${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
endif()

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
  ${library_versions}
  ARCHIVE_DESTINATION lib
  LIBRARY_DESTINATION lib
  HEADERS_DESTINATION include/Kinema
  CMAKE_DESTINATION lib/cmake/Kinema)
# Its name depends on the version of VTK.
get_target_property(KINEMA_MODULE Kinema::Filters ALIASED_TARGET)
# CMake counts a precompiled header among a library's objects.
set(KINEMA_MODULE_OBJECTS "$<FILTER:$<TARGET_OBJECTS:${KINEMA_MODULE}>,EXCLUDE,cmake_pch>")
