<StringVectorProperty name="DiffusivityArray" label="Diffusivity Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="5;0;0;0;None">
  <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>A factor on Diffusivity that varies in space. It may jump, and 0 insulates.</Documentation>
</StringVectorProperty>
