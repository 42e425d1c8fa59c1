<InputProperty name="SeedSource" label="Seed Source" command="SetInputConnection" port_index="1"
               null_on_empty="1">
  <ProxyGroupDomain name="groups">
    <Group name="sources"/>
    <Group name="filters"/>
  </ProxyGroupDomain>
  <DataTypeDomain name="input_type"><DataType value="vtkDataSet"/></DataTypeDomain>
  <Hints><Optional/></Hints>
  <Documentation>
    Any dataset, in one block or many: each point is a seed. To choose one, right-click the filter in the Pipeline
    Browser and take Change Input.
  </Documentation>
</InputProperty>
