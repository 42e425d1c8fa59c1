<ProxyGroupDomain name="groups">
  <Group name="sources"/>
  <Group name="filters"/>
</ProxyGroupDomain>
<DataTypeDomain name="input_type" composite_data_supported="1">
  <DataType value="vtkDataSet"/>
</DataTypeDomain>
<InputArrayDomain name="any_array" attribute_type="any-except-field" optional="1"/>
<InputArrayDomain name="one_component" attribute_type="any-except-field" number_of_components="1" optional="1"/>
<InputArrayDomain name="vectors" attribute_type="any-except-field" number_of_components="2,3" optional="1"/>
