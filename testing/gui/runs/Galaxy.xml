<pqevents>
  &start;
  &openSources;
  <pqevent object="&sources;" command="activate" arguments="KinemaGalaxy"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('Galaxy1', 'Surface', 'Velocity')"/>
  <pqevent object="&panel;/Model/ComboBox" command="activated" arguments="Disc"/>
  &applyUndoAndReload;
</pqevents>
