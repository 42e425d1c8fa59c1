# What is installed beside the targets: the CMake package, Highway, the manual and examples. And the CPack archive.

include(CMakePackageConfigHelpers)
vtk_module_get_property(Kinema::Filters PROPERTY INTERFACE_vtk_module_depends VARIABLE components)
list(TRANSFORM components REPLACE "^VTK::" "")
configure_file("${CMAKE_CURRENT_LIST_DIR}/KinemaConfig.cmake.in" package/KinemaConfig.cmake @ONLY)
write_basic_package_version_file(package/KinemaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION lib/cmake/Kinema COMPONENT development)

set(manual share/doc/Kinema)
install(FILES README.md LICENSE DESTINATION "${manual}")
install(DIRECTORY docs examples DESTINATION "${manual}" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY data/baselines data/presets DESTINATION "${manual}/data")

set(KINEMA_HIGHWAY_LICENCE /usr/share/common-licenses/Apache-2.0 CACHE FILEPATH "The licence that ships with Highway")
# Debian and conda-forge have no static Highway. Takes its folder, its licence's, and more arguments for install.
function(kinema_install_highway folder licences)
  get_target_property(type hwy::hwy TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    get_target_property(library hwy::hwy LOCATION)
    file(REAL_PATH "${library}" library)
    install(FILES "${library}" DESTINATION "${folder}" RENAME "$<TARGET_SONAME_FILE_NAME:hwy::hwy>" ${ARGN})
  endif()
  install(FILES "${KINEMA_HIGHWAY_LICENCE}" DESTINATION "${licences}" RENAME LICENSE-Highway OPTIONAL
          ${ARGN})
endfunction()

if(KINEMA_SHIP_HIGHWAY)
  # In the plugin's folder it shadows no other program's.
  kinema_install_highway(lib/Kinema "${manual}")
endif()

if(KINEMA_PLUGIN)
  set(fits "ParaView-${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}")
else()
  set(fits "VTK-${VTK_VERSION}")
endif()
if(KINEMA_WITH_CUDA)
  set(back_end "CUDA-${CUDAToolkit_VERSION_MAJOR}")
  # So that nobody takes a local build for one that serves every card.
  if(NOT KINEMA_ALL_CARDS)
    list(JOIN CMAKE_CUDA_ARCHITECTURES "-" cards)
    string(APPEND back_end "-only-${cards}")
  endif()
else()
  set(back_end CPU)
endif()
set(CPACK_PACKAGE_FILE_NAME
    "Kinema-${PROJECT_VERSION}-${fits}-${back_end}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
