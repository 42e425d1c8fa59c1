<!-- Every example runs on every filter that offers it, and the colours follow its field. -->
<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaSteadyState"/>
  <pqcheck object="&examples;" property="count" arguments="7"/>
  &stillExamples;
  <pqevent object="&panel;/Velocity/ComboBox" command="activated" arguments="Velocity"/>
  &flowExamples;
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>

  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaDiffuseField"/>
  <pqcheck object="&examples;" property="count" arguments="4"/>
  <pqevent object="&panel;/Animate/CheckBox" command="set_boolean" arguments="false"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('DiffuseField1', 'Slice', 'Dye')"/>
  &stillExamples;
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>

  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaAdvectField"/>
  <pqevent object="&panel;/Animate/CheckBox" command="set_boolean" arguments="false"/>
  &stillExamples;
  &flowExamples;
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>

  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaReactionDiffusion"/>
  <pqevent object="&panel;/Animate/CheckBox" command="set_boolean" arguments="false"/>
  <pqcheck object="&examples;" property="count" arguments="5"/>
  <pqevent object="&panel;/Duration/DoubleLineEdit0" command="set_string" arguments="2"/>
  <pqevent object="&examples;" command="activated" arguments="Held faces"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.ran_example('u')"/>
  <pqevent object="&examples;" command="activated" arguments="Leaky faces"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.ran_example('u')"/>
  <pqevent object="&panel;/Velocity/ComboBox" command="activated" arguments="Velocity"/>
  <pqevent object="&examples;" command="activated" arguments="Inlet"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.ran_example('u')"/>
  <pqevent object="&panel;/Preset/ComboBox" command="activated" arguments="Rietkerk"/>
  <pqevent object="&examples;" command="activated" arguments="Feed at a point"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.ran_example('P')"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.finish()"/>
</pqevents>
