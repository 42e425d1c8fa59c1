<!-- ParaView asks for the two inputs before it makes the filter. -->
<pqevents>
  &start;
  &planeGyre;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaAdvectParticles"/>
  &apply;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaParticleConcentration"/>
  <pqevent object="&window;/SelectInputDialog/pipelineView" command="mousePress" arguments="1,1,0,30,8,/0:0/0:0"/>
  <pqevent object="&window;/SelectInputDialog/pipelineView" command="mouseRelease" arguments="1,0,0,30,8,/0:0/0:0"/>
  <pqevent object="&window;/SelectInputDialog/buttonFrame/Particles" command="set_boolean" arguments="true"/>
  <pqevent object="&window;/SelectInputDialog/pipelineView" command="mousePress" arguments="1,1,0,30,8,/0:0/0:0/0:0/0:0"/>
  <pqevent object="&window;/SelectInputDialog/pipelineView" command="mouseRelease" arguments="1,0,0,30,8,/0:0/0:0/0:0/0:0"/>
  <pqevent object="&window;/SelectInputDialog/buttonBox/1QPushButton0" command="activate" arguments=""/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('ParticleConcentration1', 'Surface', 'Concentration')"/>
  &playAndScrub;
  <pqcheck object="&panel;/Statuses/ScalarValueList" property="visible" arguments="true"/>
  <pqevent object="&panel;/Coordinates/ComboBox" command="activated" arguments="Longitude Latitude"/>
  &applyUndoAndReload;
</pqevents>
