# The wheel is the Python package with its libraries inside. It is the install component `wheel`.

# NVIDIA's wheels have a folder for each major version.
set(folders "$ORIGIN" "$ORIGIN/../vtkmodules" "$ORIGIN/../nvidia/cuda_nvrtc/lib" "$ORIGIN/../nvidia/cu13/lib")
set_target_properties(${KINEMA_MODULE} ${KINEMA_WRAPPERS} PROPERTIES
  INSTALL_RPATH "${folders}" LIBRARY_OUTPUT_DIRECTORY "${KINEMA_PYTHON_PACKAGE}")
target_link_options(${KINEMA_MODULE} PRIVATE -s)
target_link_options(${KINEMA_WRAPPERS} PRIVATE -s "LINKER:--as-needed")

if(KINEMA_WITH_CUDA)
  set(nvrtc "nvidia-cuda-nvrtc==${CUDAToolkit_VERSION_MAJOR}.*")
  if(CUDAToolkit_VERSION_MAJOR EQUAL 12)
    set(nvrtc nvidia-cuda-nvrtc-cu12)
  endif()
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/cuda/core/devices/nvrtc.cpp" TARGET_DIRECTORY kinema_engine
               PROPERTY COMPILE_DEFINITIONS "KINEMA_NVRTC_WHEEL=\"${nvrtc}\"")
endif()

install(DIRECTORY "${KINEMA_PYTHON_PACKAGE}" DESTINATION . COMPONENT wheel USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
kinema_install_highway(kinema kinema COMPONENT wheel)
