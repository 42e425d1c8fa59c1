<DoubleVectorProperty name="BoundaryValues" label="Boundary Values" command="AddBoundaryValue"
                      clean_command="ClearBoundaryValues" repeat_command="1"
                      number_of_elements_per_command="1" number_of_elements="6" default_values="0 0 0 0 0 0">
  <KinemaListDomain name="list"/>
  <Hints>
    <ShowComponentLabels>
      <ComponentLabel component="0" label="X Min, X Max, Y Min ..."/>
    </ShowComponentLabels>
    <PropertyWidgetDecorator type="CompositeDecorator">
      <Expression type="or">
        <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="XMinBoundary" value="1"/>
        <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="XMaxBoundary" value="1"/>
        <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="YMinBoundary" value="1"/>
        <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="YMaxBoundary" value="1"/>
        <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ZMinBoundary" value="1"/>
        <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="ZMaxBoundary" value="1"/>
      </Expression>
    </PropertyWidgetDecorator>
  </Hints>
  <Documentation>
    What Fixed Value faces hold: six numbers in the order X Min, X Max, Y Min, Y Max, Z Min, Z Max, or six
    for each evolved array.
  </Documentation>
</DoubleVectorProperty>
<IntVectorProperty name="MaskFillValues" label="Mask Fill Values" command="SetMaskFillValues"
                   number_of_elements="1" default_values="1" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    On, a magnitude of 1e20 or more in an evolved array marks a solid sample, as it always does in the
    velocity. Turn it off if values that large are real.
  </Documentation>
</IntVectorProperty>
<PropertyGroup label="Boundaries">
  <Property name="BoundaryValues"/>
</PropertyGroup>
<PropertyGroup label="Grid">
  <Property name="MaskFillValues"/>
</PropertyGroup>
