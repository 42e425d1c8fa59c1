<!-- The pores are the label 0, around the ball of dye. -->
<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaEffectiveDiffusivity"/>
  <pqevent object="&panel;/LabelValues/ScalarValueList/Table" command="edit" arguments="0.0"/>
  <pqevent object="&panel;/LabelValues/ScalarValueList/Table" command="editAccepted" arguments="0.0,0"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('EffectiveDiffusivity1', 'Slice', 'Concentration')"/>
  <pqevent object="&panel;/Axis/ComboBox" command="activated" arguments="X"/>
  &applyUndoAndReload;
</pqevents>
