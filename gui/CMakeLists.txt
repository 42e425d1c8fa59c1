paraview_plugin_add_property_widget(KIND WIDGET TYPE kinema_view_button CLASS_NAME pqKinemaViewButton
                                    INTERFACES button_interfaces SOURCES button_sources)
paraview_plugin_add_auto_start(CLASS_NAME pqKinemaViewRefresher
                               INTERFACES refresher_interfaces SOURCES refresher_sources)
file(GLOB sources CONFIGURE_DEPENDS *.h *.cxx)

paraview_add_plugin(KinemaGui
  REQUIRED_ON_CLIENT
  VERSION "${PROJECT_VERSION}"
  UI_INTERFACES ${button_interfaces} ${refresher_interfaces}
  SOURCES ${sources} ${button_sources} ${refresher_sources})
target_link_libraries(KinemaGui PRIVATE ParaView::pqComponents)
target_compile_options(KinemaGui PRIVATE ${KINEMA_WARNINGS})
