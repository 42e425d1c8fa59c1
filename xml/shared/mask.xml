<StringVectorProperty name="Mask" label="Mask" command="SetInputArrayToProcess" number_of_elements="5"
                      element_types="0 0 0 0 2" default_values_delimiter=";" default_values="4;0;0;0;None">
  <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>
    An array in which 0 marks a solid sample. Nothing crosses a solid, and it keeps its value. NaN, fill
    values in the velocity, hidden ghosts and vtkValidPointMask mark solids without being named here.
  </Documentation>
</StringVectorProperty>
