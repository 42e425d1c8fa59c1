# The Python package: the wrapped classes, the modules of python/kinema, the proxies' XML, and type stubs.

set(KINEMA_PYTHON_DESTINATION "lib/python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR}/site-packages")
vtk_module_wrap_python(
  MODULES ${modules}
  PYTHON_PACKAGE kinema
  MODULE_DESTINATION "${KINEMA_PYTHON_DESTINATION}"
  LIBRARY_DESTINATION lib
  BUILD_STATIC OFF
  INSTALL_HEADERS OFF)
set(KINEMA_WRAPPERS vtkKinemaFiltersPython)
if(TARGET Py${KINEMA_WRAPPERS})  # from VTK 9.7 on
  string(PREPEND KINEMA_WRAPPERS Py)
endif()
# The wrappers spend their compile time on the same headers, and no run time worth optimising.
set_target_properties(${KINEMA_WRAPPERS} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(${KINEMA_WRAPPERS} PRIVATE -O0)

set(site "${PROJECT_BINARY_DIR}/${KINEMA_PYTHON_DESTINATION}")
set(KINEMA_PYTHON_PACKAGE "${site}/kinema")
set(is_wheel False)
if(SKBUILD)
  set(is_wheel True)
endif()
configure_file(python/kinema/_build.py.in "${KINEMA_PYTHON_PACKAGE}/_build.py" @ONLY)
file(GLOB python_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/kinema/*.py")
foreach(source IN LISTS python_sources)
  configure_file("${source}" "${KINEMA_PYTHON_PACKAGE}/" COPYONLY)
endforeach()
file(COPY ${KINEMA_PROXIES} DESTINATION "${KINEMA_PYTHON_PACKAGE}/proxies")

# Writing the stubs imports the package, which takes a build that runs here as it is.
set(stubs "")
if(VTK_VERSION VERSION_GREATER_EQUAL 9.2 AND NOT KINEMA_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(stubs "${KINEMA_PYTHON_PACKAGE}/py.typed")
  add_custom_command(OUTPUT "${stubs}"
    COMMAND "${CMAKE_COMMAND}" -E env ${KINEMA_IMPORT_ENVIRONMENT}
            "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/python/write_stubs.py" "${KINEMA_PYTHON_PACKAGE}"
    DEPENDS ${KINEMA_WRAPPERS} python/write_stubs.py ${python_sources} ${KINEMA_PROXIES}
    COMMENT "Writing the type stubs" VERBATIM)
endif()
set(KINEMA_PYTHON_TARGET kinema_python)
add_custom_target(kinema_python ALL DEPENDS ${KINEMA_WRAPPERS} ${stubs})

install(DIRECTORY "${KINEMA_PYTHON_PACKAGE}" DESTINATION "${KINEMA_PYTHON_DESTINATION}" COMPONENT python
        PATTERN __pycache__ EXCLUDE PATTERN "*.so" EXCLUDE)

# What pip writes for the wheel. PyVista finds `mesh.kinema` by it.
set(record "${site}/kinema-${PROJECT_VERSION}.dist-info")
file(CONFIGURE OUTPUT "${record}/METADATA" CONTENT "Metadata-Version: 2.1\nName: kinema\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT "${record}/entry_points.txt" CONTENT "[pyvista.accessors]\nkinema = kinema._accessor\n")
install(DIRECTORY "${record}" DESTINATION "${KINEMA_PYTHON_DESTINATION}" COMPONENT python)
