# Finds what a wheel is built against. The libraries are those of PyPI's vtk, which comes with no headers. The
# headers and the wrapping tools are from Kitware's vtk-sdk, or else from conda-forge's build of that version.

find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python3_EXECUTABLE}" -c
                        "import vtkmodules as v; print(v.__version__, *v.__path__, sep=';', end='')"
                OUTPUT_VARIABLE wheel COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT wheel vtk_version vtk_folder)

# Python is not among the components, since these headers serve any version of it.
find_package(VTK ${vtk_version} EXACT QUIET COMPONENTS ${KINEMA_VTK_COMPONENTS})
find_package(hwy 1.0 QUIET GLOBAL)
if(NOT VTK_FOUND OR NOT hwy_FOUND)
  set(sdk "${PROJECT_BINARY_DIR}/vtk-${vtk_version}")
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/vtk-headers" "${vtk_version}" "${sdk}"
                  RESULT_VARIABLE failed ERROR_VARIABLE reason ERROR_STRIP_TRAILING_WHITESPACE)
  if(failed)
    # The space keeps CMake from folding the line.
    message(FATAL_ERROR " ${reason}")
  endif()
  list(PREPEND CMAKE_PREFIX_PATH "${sdk}")
  find_package(VTK ${vtk_version} EXACT REQUIRED COMPONENTS ${KINEMA_VTK_COMPONENTS})
endif()

foreach(component IN LISTS VTK_AVAILABLE_COMPONENTS)
  if(NOT TARGET VTK::${component} OR component STREQUAL "WrappingTools")
    continue()
  endif()
  get_target_property(type VTK::${component} TYPE)
  string(REGEX REPLACE "^vtk" "" name "${component}")
  file(GLOB library "${vtk_folder}/libvtk${name}.so" "${vtk_folder}/libvtk${name}3.*.so")
  if(library AND type STREQUAL "SHARED_LIBRARY")
    cmake_path(GET library FILENAME file_name)
    set_target_properties(VTK::${component} PROPERTIES IMPORTED_CONFIGURATIONS RELEASE
      IMPORTED_LOCATION_RELEASE "${library}" IMPORTED_SONAME_RELEASE "${file_name}"
      IMPORTED_LINK_DEPENDENT_LIBRARIES_RELEASE "")
  endif()
endforeach()

# On x86-64 PyPI's VTK has the std::string from before GCC 5, whose name in a symbol is Ss.
file(STRINGS "${vtk_folder}/libvtksys.so" old_strings REGEX "SystemTools9LowerCaseERKSs" LIMIT_COUNT 1)
if(old_strings)
  add_compile_definitions(_GLIBCXX_USE_CXX11_ABI=0)
endif()

find_package(hwy 1.0 REQUIRED GLOBAL)
set(KINEMA_IMPORT_ENVIRONMENT "LD_PRELOAD=$<$<STREQUAL:$<TARGET_PROPERTY:hwy::hwy,TYPE>,SHARED_LIBRARY>:$<TARGET_FILE:hwy::hwy>>")
