<pqevents>
  &start;
  &openSources;
  <pqevent object="&menus;/menuSources/Alphabetical" command="activate" arguments="SphereSource"/>
  &apply;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaFrustumCull"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('FrustumCull1', 'Surface', '')"/>
  <pqevent object="&panel;/Keep/ComboBox" command="activated" arguments="Outside"/>
  &applyUndoAndReload;
</pqevents>
