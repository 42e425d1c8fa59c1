<?xml version="1.0"?>
<pqevents>
  <pqevent object="pqClientMainWindow/menubar"
           command="activate" arguments="menu_View"/>
  <pqevent object="pqClientMainWindow/menubar/menu_View"
           command="activate" arguments="Python Shell"/>
  <pqevent object="pqClientMainWindow/pythonShellDock/pythonShell/consoleWidget"
           command="executeCommand" arguments="import frustum_cull_checks as check; check.set_up()"/>
  <pqevent object="pqClientMainWindow/menubar"
           command="activate" arguments="menuFilters"/>
  <pqevent object="pqClientMainWindow/menubar/menuFilters/Kinema"
           command="activate" arguments="KinemaFrustumCull"/>
  <pqevent object="pqClientMainWindow/propertiesDock/propertiesPanel/Accept"
           command="activate" arguments=""/>
  <pqevent object="pqClientMainWindow/pythonShellDock/pythonShell/consoleWidget"
           command="executeCommand" arguments="check.first_apply()"/>
  <pqevent object="pqClientMainWindow/propertiesDock/propertiesPanel/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame/ProxyPanel/UseActiveView/Button"
           command="activate" arguments=""/>
  <pqevent object="pqClientMainWindow/pythonShellDock/pythonShell/consoleWidget"
           command="executeCommand" arguments="check.button()"/>
  <pqevent object="pqClientMainWindow/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container/Frame.1/CentralWidgetFrame/Viewport"
           command="mousePress" arguments="(0.5,0.5,1,1,0)"/>
  <pqevent object="pqClientMainWindow/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container/Frame.1/CentralWidgetFrame/Viewport"
           command="mouseMove" arguments="(0.6,0.45,1,0,0)"/>
  <pqevent object="pqClientMainWindow/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container/Frame.1/CentralWidgetFrame/Viewport"
           command="mouseRelease" arguments="(0.6,0.45,1,0,0)"/>
  <pqevent object="pqClientMainWindow/pythonShellDock/pythonShell/consoleWidget"
           command="executeCommand" arguments="check.not_following()"/>
  <pqevent object="pqClientMainWindow/propertiesDock/propertiesPanel/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame/ProxyPanel/FollowCamera/CheckBox"
           command="set_boolean" arguments="true"/>
  <pqevent object="pqClientMainWindow/propertiesDock/propertiesPanel/Accept"
           command="activate" arguments=""/>
  <pqevent object="pqClientMainWindow/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container/Frame.1/CentralWidgetFrame/Viewport"
           command="mousePress" arguments="(0.5,0.5,1,1,0)"/>
  <pqevent object="pqClientMainWindow/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container/Frame.1/CentralWidgetFrame/Viewport"
           command="mouseMove" arguments="(0.7,0.45,1,0,0)"/>
  <pqevent object="pqClientMainWindow/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container/Frame.1/CentralWidgetFrame/Viewport"
           command="mouseRelease" arguments="(0.7,0.45,1,0,0)"/>
  <pqevent object="pqClientMainWindow/pythonShellDock/pythonShell/consoleWidget"
           command="executeCommand" arguments="check.following()"/>
  <pqevent object="pqClientMainWindow/pythonShellDock/pythonShell/consoleWidget"
           command="executeCommand" arguments="check.other_view()"/>
</pqevents>
