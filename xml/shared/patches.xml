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
<IntVectorProperty name="VelocityFrame" label="Velocity Frame" command="SetVelocityFrame" number_of_elements="1"
                   default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="World"/>
    <Entry value="1" text="Grid"/>
  </EnumerationDomain>
  <Documentation>
    World takes the velocity's components along X, Y and Z, or east, north and up. Grid takes them along a structured
    grid's own axes, as many ocean and weather models write them.
  </Documentation>
</IntVectorProperty>
<PropertyGroup label="Grid">
  <Property name="VelocityFrame"/>
</PropertyGroup>
