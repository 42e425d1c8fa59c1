<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaReactionDiffusion"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('ReactionDiffusion1', 'Slice', 'u')"/>
  &playAndScrub;
  <pqevent object="&panel;/Equations/Equations" command="set_string"
           arguments="u' = laplacian(u)/1e4 - u/life&#10;u(0) = Dye"/>
  <pqevent object="&table;" command="editAccepted" arguments="0.1,500"/>
  &applyUndoAndReload;
</pqevents>
