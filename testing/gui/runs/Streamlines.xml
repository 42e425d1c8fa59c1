<!-- On a mesh, with each of ParaView's widgets in turn. -->
<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&menus;/menuFilters/Alphabetical" command="activate" arguments="DataSetTriangleFilter"/>
  &apply;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaStreamlines"/>
  <pqevent object="&panel;/NumberOfSeeds/LineEdit0" command="set_string" arguments="40"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('Streamlines1', 'Surface', 'Velocity')"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_widgets()"/>
  <pqevent object="&panel;/SeedType/ComboBox" command="activated" arguments="Line"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_widgets('LineSourceWidgetRepresentation')"/>
  <pqevent object="&panel;/SeedType/ComboBox" command="activated" arguments="Sphere"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_widgets('SphereWidgetRepresentation')"/>
  <pqevent object="&panel;/SeedType/ComboBox" command="activated" arguments="Plane"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_widgets('ImplicitPlaneWidgetRepresentation')"/>
  <pqevent object="&panel;/InteractivePlane/useZNormal" command="activate" arguments=""/>
  &applyUndoAndReload;
</pqevents>
