<DoubleVectorProperty name="TimeScale" label="Time Scale" command="SetTimeScale" number_of_elements="1"
                      default_values="1" panel_visibility="advanced">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    The velocity's units of time in one of the input's: 86400 for m/s in a file that counts days. Duration and
    the other times stay in the input's units.
  </Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="LengthScale" label="Length Scale" command="SetLengthScale" number_of_elements="1"
                      default_values="1" panel_visibility="advanced">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    The velocity's units of length in one of the coordinates': 1000 for m/s on axes in km. With Longitude
    Latitude, its units in one metre: 100 for cm/s.
  </Documentation>
</DoubleVectorProperty>
<PropertyGroup label="Grid">
  <Property name="TimeScale"/>
  <Property name="LengthScale"/>
</PropertyGroup>
