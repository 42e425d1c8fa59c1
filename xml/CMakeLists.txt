# Writes help/NAME.xml for each help page.
set(help_sources "")
foreach(description IN LISTS KINEMA_PROXIES)
  get_filename_component(name "${description}" NAME)
  file(READ "${description}" text)
  # ParaView's converter skips buttons and proxies of a plugin's own class, prints defaults as they are stored,
  # and says that the input must have arrays which are optional.
  string(REGEX REPLACE "(</?)Kinema[A-Za-z]*Proxy" "\\1SourceProxy" text "${text}")
  string(REGEX REPLACE "default_values=\"[0-9];0;0;0;" "default_values=\"" text "${text}")
  string(REGEX REPLACE "default_values=\"(none|.automatic.)\"" "default_values=\"from the data\"" text "${text}")
  string(REGEX REPLACE "default_values=\"[^\"]*&#10;[^\"]*\"" "default_values=\"see the panel\"" text "${text}")
  string(REGEX REPLACE "<InputArrayDomain [^>]*optional[^>]*/>" "" text "${text}")
  string(REGEX REPLACE "<[A-Za-z]+Property [^>]*is_internal[^>]*/>" "" text "${text}")
  string(REGEX REPLACE "<Property ([^>]*label=[^>]*>[^/]*/Documentation>[^<]*)</Property>"
         "<IntVectorProperty \\1</IntVectorProperty>" text "${text}")
  file(CONFIGURE OUTPUT "help/${name}" CONTENT "${text}" @ONLY)
  list(APPEND help_sources "${CMAKE_CURRENT_BINARY_DIR}/help/${name}")
endforeach()

# The help is plain bytes in the plugin and links no Qt, but it takes Qt's tools to make, and with Qt 6
# xsltproc.
set(help_options XML_DOCUMENTATION OFF)
find_program(KINEMA_XSLTPROC xsltproc)
if(KINEMA_GUI AND (ParaView_VERSION VERSION_LESS 6 OR KINEMA_XSLTPROC))
  set(pages "${CMAKE_CURRENT_BINARY_DIR}/help/pages")
  file(MAKE_DIRECTORY "${pages}")
  paraview_client_documentation(TARGET kinema_help OUTPUT_DIR "${pages}" XMLS ${help_sources})
  # ParaView's rules do not notice an edit by themselves.
  add_custom_command(OUTPUT "${pages}/kinema_help.xslt" APPEND DEPENDS ${help_sources})
  set(help_options DOCUMENTATION_DIR "${pages}" DOCUMENTATION_DEPENDENCIES "${pages}/kinema_help.xslt")
endif()

paraview_add_plugin(Kinema
  REQUIRED_ON_CLIENT REQUIRED_ON_SERVER
  VERSION "${PROJECT_VERSION}"
  MODULES Kinema::Filters Kinema::Domains
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/domains/vtk.module"
  SERVER_MANAGER_XML ${KINEMA_PROXIES}
  ${help_options})

# The plugin holds the module's own code, so that it is one file. --as-needed then drops the shared library.
get_target_property(module_libraries ${KINEMA_MODULE} LINK_LIBRARIES)
target_link_libraries(Kinema PRIVATE "${KINEMA_MODULE_OBJECTS}" ${module_libraries})
target_link_options(Kinema PRIVATE ${KINEMA_LINK_OPTIONS})
set_property(TARGET Kinema PROPERTY INSTALL_RPATH "$ORIGIN" ${CMAKE_INSTALL_RPATH})

# ParaView installs the static libraries that went into the plugin, for which nobody has a use.
install(CODE [[
  file(GLOB parts "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/libvtkKinema*.a"
                  "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/Kinema/libvtkKinema*.a")
  file(REMOVE ${parts})]])
