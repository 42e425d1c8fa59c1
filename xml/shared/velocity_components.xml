<StringVectorProperty name="VelocityX" label="Velocity X" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="1;0;0;0;None" panel_visibility="advanced">
  <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>
    The velocity's x component as an array of its own. If any of the three is set, they replace Velocity,
    and those left unset are 0.
  </Documentation>
</StringVectorProperty>
<StringVectorProperty name="VelocityY" label="Velocity Y" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="2;0;0;0;None" panel_visibility="advanced">
  <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>
    The velocity's y component as an array of its own. If any of the three is set, they replace Velocity,
    and those left unset are 0.
  </Documentation>
</StringVectorProperty>
<StringVectorProperty name="VelocityZ" label="Velocity Z" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="3;0;0;0;None" panel_visibility="advanced">
  <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>
    The velocity's z component as an array of its own. If any of the three is set, they replace Velocity,
    and those left unset are 0.
  </Documentation>
</StringVectorProperty>
