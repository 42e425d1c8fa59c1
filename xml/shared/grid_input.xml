<InputProperty name="Input" command="SetInputConnection">
  <ProxyGroupDomain name="groups">
    <Group name="sources"/>
    <Group name="filters"/>
  </ProxyGroupDomain>
  <!-- Other meshes are let in, so that the error can say what to do with them. -->
  <DataTypeDomain name="input_type" composite_data_supported="1">
    <DataType value="vtkDataSet"/>
  </DataTypeDomain>
  <InputArrayDomain name="any_array" attribute_type="any-except-field" optional="1"/>
  <InputArrayDomain name="one_component" attribute_type="any-except-field" number_of_components="1" optional="1"/>
  <InputArrayDomain name="vectors" attribute_type="any-except-field" number_of_components="2,3" optional="1"/>
  <Documentation>
    An image, a rectilinear grid or a structured grid along the axes, steady or with time steps. Put any other
    mesh through Resample To Image.
  </Documentation>
</InputProperty>
