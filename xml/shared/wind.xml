<DoubleVectorProperty name="DriftVelocity" label="Drift Velocity" command="SetDriftVelocity"
                      number_of_elements="3" default_values="0 0 0">
  <Documentation>A velocity that is added to the flow, for settling or rising.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="Windage" label="Windage" command="SetWindage"
                      number_of_elements="1" default_values="0">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>The share of the wind that is added to the flow, such as 0.03 for oil.</Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="WindVelocity" label="Wind Velocity" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="12;0;0;0;None">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="vectors" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="WindSource" function="Wind"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    The wind: an array of the Wind Source, or without one of the input. None takes the Wind Source's own vectors.
  </Documentation>
</StringVectorProperty>
<StringVectorProperty name="WindVelocityX" label="Wind Velocity X" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="13;0;0;0;None" panel_visibility="advanced">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="WindSource" function="Wind"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    The wind's x or eastward component as an array of its own. It replaces Wind Velocity.
  </Documentation>
</StringVectorProperty>
<StringVectorProperty name="WindVelocityY" label="Wind Velocity Y" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="14;0;0;0;None" panel_visibility="advanced">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="WindSource" function="Wind"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    The wind's y or northward component as an array of its own. It replaces Wind Velocity.
  </Documentation>
</StringVectorProperty>
<PropertyGroup label="Drift and Wind">
  <Property name="DriftVelocity"/>
  <Property name="Windage"/>
  <Property name="WindVelocity"/>
  <Property name="WindVelocityX"/>
  <Property name="WindVelocityY"/>
</PropertyGroup>
