<!-- From an empty text to an example, a mistake in it, and a second example after what was typed. -->
<pqevents>
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaSteadyState"/>
  <pqcheck object="&editor;/LineNumbers" property="visible" arguments="true"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.failed('SteadyState1', 'names no field')"/>
  <pqevent object="&examples;" command="activated" arguments="Hot face, cold face"/>
  <pqcheck object="&editor;" property="plainText" arguments="T(0) = 20&#10;T = 100 on XMin&#10;T = 20 on XMax"/>
  <pqcheck object="&examples;" property="currentIndex" arguments="0"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('SteadyState1', 'Slice', 'T')"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.spans('T', 20, 100)"/>
  <pqevent object="&editor;" command="set_string" arguments="T(0) = 5&#10;&#10;T = typo on XMin"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.failed('SteadyState1', 'line 3, column 5')"/>
  <pqevent object="&editor;" command="set_string" arguments="T(0) = 5&#10;&#10;T = 7 on YMin"/>
  <pqevent object="&examples;" command="activated" arguments="Hot face, cold face"/>
  <pqcheck object="&editor;" property="plainText"
           arguments="T(0) = 5&#10;&#10;T = 7 on YMin&#10;T = 100 on XMin&#10;T = 20 on XMax"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.changed()"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.spans('T', 7, 100)"/>
  <pqevent object="&shell;" command="executeCommand" arguments="run.finish()"/>

  <!-- Anew, since a trace lacks the look that follows a failed first Apply. -->
  &start;
  &smallFlow;
  &openFilters;
  <pqevent object="&filters;" command="activate" arguments="KinemaSteadyState"/>
  <pqevent object="&examples;" command="activated" arguments="Heat source inside"/>
  &apply;
  <pqevent object="&shell;" command="executeCommand" arguments="run.shows('SteadyState1', 'Slice', 'T')"/>
  <pqevent object="&editor;" command="set_string" arguments="T = 1 on XMin&#10;T = &quot;Dye&quot; in x > 3"/>
  &applyUndoAndReload;
</pqevents>
