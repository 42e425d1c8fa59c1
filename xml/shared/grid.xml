<!-- include mask -->
<DoubleVectorProperty name="FillValues" label="Fill Values" command="AddFillValue" clean_command="ClearFillValues"
                      repeat_command="1" number_of_elements_per_command="1" number_of_elements="0"
                      panel_visibility="advanced">
  <KinemaListDomain name="list"/>
  <Documentation>
    Further numbers that mark a solid, in the velocity or an evolved array, such as -9999 for land. In a
    velocity, 0 counts only where every component is 0.
  </Documentation>
</DoubleVectorProperty>
<IntVectorProperty name="Coordinates" label="Coordinates" command="SetCoordinates" number_of_elements="1"
                   default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Cartesian"/>
    <Entry value="1" text="Longitude Latitude"/>
  </EnumerationDomain>
  <Documentation>
    Longitude Latitude takes X and Y in degrees on a sphere of radius 6,371 km, Z in metres, velocity in m/s
    and time in seconds, unless Length Scale and Time Scale say otherwise. A grid that goes all the way round is joined at its seam.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="BeyondData" label="Beyond Data" command="SetBeyondData" number_of_elements="1"
                   default_values="0" panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Warn"/>
    <Entry value="1" text="Hold"/>
    <Entry value="2" text="Loop"/>
  </EnumerationDomain>
  <Documentation>
    What a run does outside the input's time steps. Hold keeps the nearest one, and Warn does so with a
    warning. Loop starts the series again, taking its last time step and its first as the same moment.
  </Documentation>
</IntVectorProperty>
<PropertyGroup label="Grid">
  <Property name="Mask"/>
  <Property name="FillValues"/>
  <Property name="Coordinates"/>
  <Property name="BeyondData"/>
</PropertyGroup>
