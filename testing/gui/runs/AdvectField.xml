<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaAdvectField"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('AdvectField1', 'Volume', 'Dye')"/>
  &playAndScrub;
  <pqevent object="&panel;/Scheme/ComboBox" command="activated" arguments="Conservative"/>
  &applyUndoAndReload;
</pqevents>
