<!-- Another preset has other fields, and the colours follow. A parameter holds for one preset and one definition. -->
<pqevents>
  &start;
  &planeGyre;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaReactionDiffusion"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('ReactionDiffusion1', 'Slice', 'u')"/>
  <pqevent object="&window;/VCRToolbar/actionVCRNextFrame" command="activate" arguments=""/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.colours_span('u')"/>
  <pqevent object="&window;/VCRToolbar/actionVCRFirstFrame" command="activate" arguments=""/>
  <pqevent object="&panel;/Preset/ComboBox" command="activated" arguments="Rietkerk"/>
  <pqcheck object="&panel;/Equations" property="visible" arguments="false"/>
  <pqcheck object="&panel;/RietkerkEquations" property="visible" arguments="true"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand"
           arguments="run.shows('ReactionDiffusion1', 'Slice', 'P')"/>
  <pqevent object="&table;" command="editAccepted" arguments="1.1,1.25"/>
  <pqevent object="&panel;/Preset/ComboBox" command="activated" arguments="Klausmeier"/>
  <pqevent object="&table;" command="editAccepted" arguments="3.1,0.4"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.has_parameters('m', '0.4')"/>
  <pqevent object="&window;/VCRToolbar/actionVCRNextFrame" command="activate" arguments=""/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.colours_span('w')"/>
  <pqevent object="&panel;/Preset/ComboBox" command="activated" arguments="Rietkerk"/>
  <pqevent object="&table;" command="editAccepted" arguments="0.1,2"/>
  <pqevent object="&panel;/RietkerkEquations/RietkerkEquations" command="set_string"
           arguments="metre = 3; R=1; P' = 0; P(0) = R + metre*(x > 1)"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.spans('P', 1.25, 4.25)"/>
  <pqevent object="&panel;/Parameters/PutBack" command="activate" arguments=""/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.spans('P', 1, 4)"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.finish()"/>
</pqevents>
