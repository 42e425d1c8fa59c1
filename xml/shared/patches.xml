<StringVectorProperty name="Walls" label="Walls" command="AddWall" clean_command="ClearWalls" repeat_command="1"
                      number_of_elements_per_command="1" number_of_elements="0" panel_visibility="advanced">
  <KinemaListDomain name="list"/>
  <Hints><ShowLabel/></Hints>
  <Documentation>
    Patches, or sides from XMin to ZMax, that particles slide along even if flow crosses them. Without this, a
    boundary face of a mesh is a wall only where no flow crosses it.
  </Documentation>
</StringVectorProperty>
<StringVectorProperty name="Openings" label="Openings" command="AddOpening" clean_command="ClearOpenings" repeat_command="1"
                      number_of_elements_per_command="1" number_of_elements="0" panel_visibility="advanced">
  <KinemaListDomain name="list"/>
  <Hints><ShowLabel/></Hints>
  <Documentation>
    Patches, or sides from XMin to ZMax, that particles leave by even if hardly any flow crosses them.
  </Documentation>
</StringVectorProperty>
<PropertyGroup label="Boundaries">
  <Property name="Walls"/>
  <Property name="Openings"/>
</PropertyGroup>
