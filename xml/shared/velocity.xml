<StringVectorProperty name="Velocity" label="Velocity" command="SetInputArrayToProcess" number_of_elements="5"
                      element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="0;0;0;0;(automatic)">
  <KinemaDefaultDomain name="_default"/>
  <ArrayListDomain name="array_list" input_domain_name="vectors" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>The velocity: an array of two or three components, in world coordinates.</Documentation>
</StringVectorProperty>
<!-- include velocity_components -->
