<StringVectorProperty name="Velocity" label="Velocity" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="0;0;0;0;None">
  <ArrayListDomain name="array_list" input_domain_name="vectors" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>A velocity that carries every field.</Documentation>
</StringVectorProperty>
<!-- include velocity_components -->
