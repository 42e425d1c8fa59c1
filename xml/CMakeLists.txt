# Writes `source` to `target` with each <!-- include NAME --> replaced by shared/NAME.xml, so that
# properties which several filters have are written once.
function(kinema_expand_xml source target)
  file(READ "${source}" text)
  set(inputs "${source}")
  while(text MATCHES "<!-- include ([a-z_]+) -->")
    set(marker "${CMAKE_MATCH_0}")
    set(shared "${CMAKE_CURRENT_SOURCE_DIR}/shared/${CMAKE_MATCH_1}.xml")
    file(READ "${shared}" fragment)
    string(REPLACE "${marker}" "${fragment}" text "${text}")
    list(APPEND inputs "${shared}")
  endwhile()
  file(CONFIGURE OUTPUT "${target}" CONTENT "${text}" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
endfunction()

# Each data/presets/NAME.txt becomes @preset_NAME@, escaped for an attribute.
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/presets/*.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
foreach(preset IN LISTS presets)
  get_filename_component(name "${preset}" NAME_WE)
  file(READ "${preset}" text)
  string(REPLACE "&" "&amp;" text "${text}")
  string(REPLACE "<" "&lt;" text "${text}")
  string(REPLACE ">" "&gt;" text "${text}")
  string(REPLACE "\"" "&quot;" text "${text}")
  string(REPLACE "\n" "&#10;" "preset_${name}" "${text}")
endforeach()

file(GLOB descriptions CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.xml)
foreach(description IN LISTS descriptions)
  kinema_expand_xml("${CMAKE_CURRENT_SOURCE_DIR}/${description}" "${CMAKE_CURRENT_BINARY_DIR}/${description}")
endforeach()
list(TRANSFORM descriptions PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")

paraview_add_plugin(Kinema
  REQUIRED_ON_CLIENT REQUIRED_ON_SERVER
  VERSION "${PROJECT_VERSION}"
  MODULES Kinema::Filters Kinema::Domains
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/domains/vtk.module"
  SERVER_MANAGER_XML ${descriptions}
  # Compiled help would link Qt, and the plugin must load on a headless server.
  XML_DOCUMENTATION OFF)

# The plugin holds the module's own code, so that it is one file. --as-needed then drops the shared library.
get_target_property(module_libraries Filters LINK_LIBRARIES)
target_link_libraries(Kinema PRIVATE "$<TARGET_OBJECTS:Filters>" ${module_libraries})
target_link_options(Kinema PRIVATE ${KINEMA_LINK_OPTIONS})
set_property(TARGET Kinema PROPERTY INSTALL_RPATH "$ORIGIN" ${CMAKE_INSTALL_RPATH})

# ParaView installs the static libraries that went into the plugin, for which nobody has a use.
install(CODE [[
  file(GLOB parts "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/libvtkKinema*.a"
                  "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/Kinema/libvtkKinema*.a")
  file(REMOVE ${parts})]])
