<StringVectorProperty name="SampledArrays" label="Sampled Arrays" command="AddSampledArray"
                      clean_command="ClearSampledArrays" repeat_command="1"
                      number_of_elements_per_command="1" number_of_elements="1" default_values="None">
  <KinemaDefaultDomain name="_default"/>
  <ArrayListDomain name="array_list" input_domain_name="any_array">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>The input's arrays to interpolate along the way.</Documentation>
</StringVectorProperty>
<PropertyGroup label="Arrays">
  <Property name="Velocity"/>
  <Property name="VelocityX"/>
  <Property name="VelocityY"/>
  <Property name="VelocityZ"/>
  <Property name="SampledArrays"/>
</PropertyGroup>
