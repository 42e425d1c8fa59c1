<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaRemoveDivergence"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('RemoveDivergence1', 'Slice', 'Velocity')"/>
  <pqevent object="&panel;/WallSpeed/DoubleLineEdit0" command="set_string" arguments="100"/>
  &applyUndoAndReload;
</pqevents>
