<pqevents>
  &start;
  &openSources;
  <pqevent object="&sources;" command="activate" arguments="KinemaAnalyticFlow"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('AnalyticFlow1', 'Volume', 'Dye')"/>
  <pqcheck object="&panel;/Duration" property="visible" arguments="false"/>
  <pqevent object="&panel;/Flow/ComboBox" command="activated" arguments="Deformation"/>
  &sixteenCubed;
  <pqcheck object="&panel;/Duration" property="visible" arguments="true"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  &playAndScrub;
  <pqevent object="&panel;/Duration/DoubleLineEdit0" command="set_string" arguments="20"/>
  <pqevent object="&panel;/Flow/ComboBox" command="activated" arguments="Double Gyre"/>
  &applyUndoAndReload;
</pqevents>
