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
  <pqcheck object="&panel;/Restitution" property="visible" arguments="false"/>
  <pqevent object="&panel;/WallBehavior/ComboBox" command="activated" arguments="Reflect"/>
  <pqcheck object="&panel;/Restitution" property="visible" arguments="true"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.offers(WeightArray=[], WindVelocity=['Velocity'])"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_crossings(False)"/>

  <!-- The flow's own points become the seeds, a plane's texture coordinates the wind, and a sphere the surface. -->
  &openSources;
  <pqevent object="&menus;/menuSources/Alphabetical" command="activate" arguments="PlaneSource"/>
  <pqevent object="&panel;/Point1/DoubleLineEdit0" command="set_string" arguments="2"/>
  <pqevent object="&panel;/Point2/DoubleLineEdit1" command="set_string" arguments="1"/>
  &apply;
  &openSources;
  <pqevent object="&menus;/menuSources/Alphabetical" command="activate" arguments="SphereSource"/>
  &apply;
  <pqevent object="&browser;" command="mousePress" arguments="1,1,0,30,8,/0:0/0:0/0:0"/>
  <pqevent object="&browser;" command="mouseRelease" arguments="1,0,0,30,8,/0:0/0:0/0:0"/>
  &openEdit;
  <pqevent object="&menus;/menu_Edit" command="activate" arguments="actionChangeInput"/>
  <pqevent object="&inputs;/buttonFrame/SeedSource" command="set_boolean" arguments="true"/>
  <pqevent object="&inputs;/pipelineView" command="mousePress" arguments="1,1,0,30,8,/0:0/0:0"/>
  <pqevent object="&inputs;/pipelineView" command="mouseRelease" arguments="1,0,0,30,8,/0:0/0:0"/>
  <pqevent object="&inputs;/buttonFrame/WindSource" command="set_boolean" arguments="true"/>
  <pqevent object="&inputs;/pipelineView" command="mousePress" arguments="1,1,0,30,8,/0:0/1:0"/>
  <pqevent object="&inputs;/pipelineView" command="mouseRelease" arguments="1,0,0,30,8,/0:0/1:0"/>
  <pqevent object="&inputs;/buttonFrame/Surfaces" command="set_boolean" arguments="true"/>
  <pqevent object="&inputs;/pipelineView" command="mousePress" arguments="1,1,0,30,8,/0:0/2:0"/>
  <pqevent object="&inputs;/pipelineView" command="mouseRelease" arguments="1,0,0,30,8,/0:0/2:0"/>
  <pqevent object="&inputs;/buttonBox/1QPushButton0" command="activate" arguments=""/>
  <!-- The warning that Windage is 0 has opened this over the status bar. -->
  <pqevent object="&menus;" command="activate" arguments="menu_View"/>
  <pqevent object="&menus;/menu_View" command="activate" arguments="Output Messages"/>
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.offers(WeightArray=['Dye'], WindVelocity=['Normals', 'TextureCoordinates'])"/>
  <pqevent object="&panel;/WindVelocity/ComboBox" command="activated" arguments="TextureCoordinates"/>
  <pqevent object="&panel;/Windage/DoubleLineEdit0" command="set_string" arguments="0.03"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_crossings(True)"/>
  <pqevent object="&panel;/DiameterArray/ComboBox" command="activated" arguments="Dye"/>
  &applyUndoAndReload;
</pqevents>
