<IntVectorProperty name="Integrator" label="Integrator" command="SetIntegrator" number_of_elements="1"
                   default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="RK4"/>
    <Entry value="1" text="RK45"/>
    <Entry value="2" text="RK2"/>
  </EnumerationDomain>
  <Documentation>RK4 and RK2 take equal steps. RK45 fits each particle's steps to Tolerance.</Documentation>
</IntVectorProperty>
<DoubleVectorProperty name="Tolerance" label="Tolerance" command="SetTolerance" number_of_elements="1"
                      default_values="1e-5">
  <DoubleRangeDomain name="range" min="0"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Integrator" value="1"/>
  </Hints>
  <Documentation>The error that RK45 allows in one step, in cells.</Documentation>
</DoubleVectorProperty>
