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
