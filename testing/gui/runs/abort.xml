<!-- The first frame of 10,000 bodies takes 10^6 steps, so only Abort ends it. -->
<pqevents>
  &start;
  &openSources;
  <pqevent object="&sources;" command="activate" arguments="KinemaGalaxy"/>
  &apply;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaNBody"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('NBody1', 'Surface', 'Potential')"/>
  <pqevent object="&dock;/SearchBox/AdvancedButton" command="set_boolean" arguments="true"/>
  <pqevent object="&panel;/Duration/DoubleLineEdit0" command="set_string" arguments="50000"/>
  <pqevent object="&panel;/NumberOfFrames/LineEdit0" command="set_string" arguments="6"/>
  <pqevent object="&panel;/TimeStep/DoubleLineEdit0" command="set_string" arguments="0.01"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.abort_when_busy()"/>
  &play;
  <pqevent object="&shell;" command="executeCommand" arguments="run.aborted_at(1)"/>
  <!-- The warning has opened this over the status bar. -->
  <pqevent object="&menus;" command="activate" arguments="menu_View"/>
  <pqevent object="&menus;/menu_View" command="activate" arguments="Output Messages"/>
  <pqevent object="&panel;/TimeStep/DoubleLineEdit0" command="set_string" arguments="0.0078125"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.abort_when_busy()"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.aborted_at(1)"/>
  <pqevent object="&panel;/Duration/DoubleLineEdit0" command="set_string" arguments="0.03125"/>
  &apply;
  <pqevent object="&frame;" command="set_int" arguments="5"/>
  &enter;
  <pqevent object="&shell;" command="executeCommand" arguments="run.moved_to(5)"/>
  <pqcheck object="&panel;/StepsTaken/Label" property="text" arguments="4"/>
  <pqcheck object="&dock;/Accept" property="enabled" arguments="false"/>
  <pqevent object="&dock;/SearchBox/AdvancedButton" command="set_boolean" arguments="false"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.finish()"/>
</pqevents>
