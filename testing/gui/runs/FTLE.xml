<pqevents>
  &start;
  &planeGyre;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaFTLE"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('FTLE1', 'Slice', 'FTLE')"/>
  <pqevent object="&panel;/BeyondData/ComboBox" command="activated" arguments="Hold"/>
  &apply;
  &playAndScrub;
  <pqevent object="&panel;/Refinement/LineEdit0" command="set_string" arguments="2"/>
  &applyUndoAndReload;
</pqevents>
