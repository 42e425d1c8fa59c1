# Writes each xml/NAME.xml to the build folder with each <!-- include PART --> replaced by shared/PART.xml, so that
# properties which several filters have are written once. The plugin and the Python package both read the result.
# Sets KINEMA_PROXIES to the files.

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

file(GLOB descriptions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/xml/*.xml")
file(GLOB shared_parts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/xml/shared/*.xml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${descriptions} ${shared_parts})
set(KINEMA_PROXIES "")
foreach(description IN LISTS descriptions)
  get_filename_component(name "${description}" NAME_WE)
  file(READ "${description}" text)
  while(text MATCHES "<!-- include ([a-z_]+) -->")
    set(marker "${CMAKE_MATCH_0}")
    file(READ "${PROJECT_SOURCE_DIR}/xml/shared/${CMAKE_MATCH_1}.xml" fragment)
    string(REPLACE "${marker}" "${fragment}" text "${text}")
  endwhile()
  file(CONFIGURE OUTPUT "xml/${name}.xml" CONTENT "${text}" @ONLY)
  list(APPEND KINEMA_PROXIES "${PROJECT_BINARY_DIR}/xml/${name}.xml")
endforeach()
