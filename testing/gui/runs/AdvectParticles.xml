<pqevents>
  &start;
  &planeGyre;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaAdvectParticles"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('AdvectParticles1', 'Surface', 'Velocity')"/>
  &playAndScrub;
  <pqcheck object="&panel;/NumberOfSeeds" property="visible" arguments="true"/>
  <pqcheck object="&panel;/Tolerance" property="visible" arguments="false"/>
  <pqevent object="&panel;/Integrator/ComboBox" command="activated" arguments="RK45"/>
  <pqcheck object="&panel;/Tolerance" property="visible" arguments="true"/>
  &applyUndoAndReload;
</pqevents>
