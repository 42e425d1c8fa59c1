# Finds ParaView, or else plain VTK, and sets KINEMA_WITH_VTK and KINEMA_WITH_PYTHON.

set(KINEMA_WITH_VTK OFF)
set(KINEMA_WITH_PYTHON OFF)

if(SKBUILD)
  # KinemaWheelVTK has found it.
  set(KINEMA_WITH_VTK ON)
elseif(KINEMA_PLUGIN)
  find_package(ParaView 5.11)
  if(NOT ParaView_FOUND)
    message(FATAL_ERROR "ParaView 5.11 or later was not found. Run scripts/build, or name its folder in "
                        "CMAKE_PREFIX_PATH. -DKINEMA_PLUGIN=OFF builds for plain VTK, or the engine alone.")
  endif()
  set(KINEMA_WITH_VTK ON)
elseif(KINEMA_VTK)
  find_package(VTK 9.1 QUIET COMPONENTS ${KINEMA_VTK_COMPONENTS} OPTIONAL_COMPONENTS WrappingPythonCore Python)
  if(VTK_FOUND)
    message(STATUS "Kinema: building the module for VTK ${VTK_VERSION}")
    set(KINEMA_WITH_VTK ON)
  else()
    message(STATUS "Kinema: VTK 9.1 or later was not found, so this build is of the engine alone. "
                   "${VTK_NOT_FOUND_MESSAGE}")
  endif()
endif()

if(KINEMA_WITH_VTK AND KINEMA_PYTHON)
  if(TARGET VTK::WrappingPythonCore AND Python3_Development.Module_FOUND)
    set(KINEMA_WITH_PYTHON ON)
  else()
    message(STATUS "Kinema: VTK's Python was not found, so the package kinema is not built")
  endif()
endif()
