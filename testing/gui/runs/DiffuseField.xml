<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaDiffuseField"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('DiffuseField1', 'Slice', 'Dye')"/>
  &playAndScrub;
  <pqcheck object="&panel;/BoundaryValues" property="visible" arguments="false"/>
  <pqevent object="&panel;/ZMaxBoundary/ComboBox" command="activated" arguments="Fixed Value"/>
  <pqcheck object="&panel;/BoundaryValues" property="visible" arguments="true"/>
  &applyUndoAndReload;
</pqevents>
