<DoubleVectorProperty name="InjectionInterval" label="Injection Interval" command="SetInjectionInterval"
                      number_of_elements="1" default_values="0">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>The time between releases of the seeds. 0 releases them once.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="InjectionDuration" label="Injection Duration" command="SetInjectionDuration"
                      number_of_elements="1" default_values="0">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>For how long the seeds are released again. 0 means the whole run.</Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="ReleaseTimeArray" label="Release Time Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="10;0;0;0;None" panel_visibility="advanced">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="SeedSource" function="Seeds"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    An array of the Seed Source with the time of each seed's first release, on the input's clock. Until then its
    Status is 5.
  </Documentation>
</StringVectorProperty>
<StringVectorProperty name="WeightArray" label="Weight Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="11;0;0;0;None" panel_visibility="advanced">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="SeedSource" function="Seeds"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    An array of the Seed Source with how much each particle stands for, such as a mass. It is written as Weight.
  </Documentation>
</StringVectorProperty>
<DoubleVectorProperty name="MaximumAge" label="Maximum Age" command="SetMaximumAge"
                      number_of_elements="1" default_values="0" panel_visibility="advanced">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>A particle stops at this age, with Status 4. 0 means never.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="HalfLife" label="Half Life" command="SetHalfLife"
                      number_of_elements="1" default_values="0" panel_visibility="advanced">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>The age in which a particle's Weight halves. 0 means no decay.</Documentation>
</DoubleVectorProperty>
<PropertyGroup label="Releases">
  <Property name="InjectionInterval"/>
  <Property name="InjectionDuration"/>
  <Property name="ReleaseTimeArray"/>
  <Property name="WeightArray"/>
  <Property name="MaximumAge"/>
  <Property name="HalfLife"/>
</PropertyGroup>
