<!-- The help button opens each page. -->
<pqevents>
  <pqevent object="&shell;" command="executeCommand" arguments="checks.clear()"/>
  &planeGyre;
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Analytic Flow"/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaAdvectField"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Advect Field"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaDiffuseField"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Diffuse Field"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaReactionDiffusion"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Reaction Diffusion"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaAdvectParticles"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Advect Particles"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaFTLE"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="FTLE"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaStreamlines"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Streamlines"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaSteadyState"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Steady State"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaEffectiveDiffusivity"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Effective Diffusivity"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaRemoveDivergence"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Remove Divergence"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &smallGalaxy;
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Galaxy"/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaNBody"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="N Body"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaFrustumCull"/>
  &help;
  <pqcheck object="&page;" property="documentTitle" arguments="Frustum Cull"/>
  <pqevent object="&dock;/Delete" command="activate" arguments=""/>
</pqevents>
