set(interfaces "")
file(GLOB sources CONFIGURE_DEPENDS *.h *.cxx)
list(APPEND sources "${PROJECT_SOURCE_DIR}/xml/domains/first_look.cxx")

# Calls paraview_plugin_add_KIND, and keeps what it generates.
macro(kinema_add_interface kind)
  cmake_language(CALL "paraview_plugin_add_${kind}" ${ARGN} INTERFACES new_interfaces SOURCES new_sources)
  list(APPEND interfaces ${new_interfaces})
  list(APPEND sources ${new_sources})
endmacro()
kinema_add_interface(property_widget KIND WIDGET TYPE kinema_label CLASS_NAME pqKinemaLabel)
kinema_add_interface(property_widget KIND WIDGET TYPE kinema_view_button CLASS_NAME pqKinemaViewButton)
kinema_add_interface(property_widget KIND WIDGET TYPE kinema_boundary CLASS_NAME pqKinemaBoundary)
kinema_add_interface(property_widget KIND WIDGET TYPE kinema_editor CLASS_NAME pqKinemaEditor)
kinema_add_interface(property_widget KIND WIDGET TYPE kinema_parameters CLASS_NAME pqKinemaParameters)
kinema_add_interface(auto_start CLASS_NAME pqKinemaAbortButton)
kinema_add_interface(auto_start CLASS_NAME pqKinemaColourKeeper)
kinema_add_interface(auto_start CLASS_NAME pqKinemaPipelineIcons)
kinema_add_interface(auto_start CLASS_NAME pqKinemaViewRefresher)

file(GLOB icons CONFIGURE_DEPENDS icons/*.svg)
set(icon_resources "${CMAKE_CURRENT_BINARY_DIR}/kinema_icons.qrc")
paraview_client_qt_resources(OUTPUT "${icon_resources}" PREFIX Kinema/icons FILES ${icons})

paraview_add_plugin(KinemaGui
  REQUIRED_ON_CLIENT
  VERSION "${PROJECT_VERSION}"
  UI_INTERFACES ${interfaces}
  UI_RESOURCES "${icon_resources}"
  SOURCES ${sources})
# Of the engine it takes only the parser, so --as-needed drops the engine's libraries.
target_link_libraries(KinemaGui PRIVATE ParaView::pqComponents kinema_engine)
target_link_options(KinemaGui PRIVATE "LINKER:--as-needed")
target_include_directories(KinemaGui PRIVATE "${PROJECT_SOURCE_DIR}/xml/domains")
target_compile_options(KinemaGui PRIVATE ${KINEMA_WARNINGS})
kinema_precompile(KinemaGui QWidget pqPropertyWidget.h vtkSMProxy.h)

find_package(X11)
if(X11_FOUND)
  target_link_libraries(KinemaGui PRIVATE X11::X11)
  set_property(SOURCE click_catcher.cxx PROPERTY COMPILE_DEFINITIONS KINEMA_WITH_X11)
endif()
