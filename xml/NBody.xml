<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaNBody" class="vtkKinemaNBody" label="N Body">
      <Documentation short_help="Move points under each other's gravity.">
        Treats the input's points as bodies that attract each other, and publishes their motion as frames.
        Writes the point arrays Velocity, Acceleration and Potential, and the energies, momenta and force
        error as field data. Any consistent units work.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type"><DataType value="vtkDataSet"/></DataTypeDomain>
        <InputArrayDomain name="vectors" attribute_type="point" number_of_components="2,3" optional="1"/>
        <InputArrayDomain name="one_component" attribute_type="point" number_of_components="1" optional="1"/>
        <Documentation>
          Any dataset: each point is a body. It is read once, at the start time. For a table, apply Table To
          Points first; while Velocity is (automatic), columns such as vx, vy and vz give the velocities.
        </Documentation>
      </InputProperty>
      <OutputPort name="Output" index="0"/>
      <OutputPort name="Trails" index="1"/>
      <StringVectorProperty name="Mass" label="Mass" command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" default_values_delimiter=";"
                            default_values="6;0;0;0;(automatic)">
        <KinemaDefaultDomain name="_default"/>
        <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          The bodies' masses; None gives each a mass of 1. A body of mass 0 is a tracer: it is pulled, and
          pulls nothing. The default is the array with a name such as mass, m or "Mass (kg)".
        </Documentation>
      </StringVectorProperty>
      <!-- include velocity -->
      <DoubleVectorProperty name="GravitationalConstant" label="Gravitational Constant"
                            command="SetGravitationalConstant" number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          G in the data's units: 6.674e-11 in SI, 39.478 in AU, years and solar masses.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Softening" label="Softening" command="SetSoftening" number_of_elements="1"
                            default_values="none">
        <KinemaDefaultDomain name="_default"/>
        <DoubleRangeDomain name="range"/>
        <Documentation>
          Plummer's length: the pull fades between bodies nearer than this. The default is 0 for a few bodies,
          or where one outweighs the rest. For a crowd it is a fraction of the spacing between bodies.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Method" label="Method" command="SetMethod" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Direct"/>
          <Entry value="2" text="Tree"/>
        </EnumerationDomain>
        <Documentation>
          How forces are summed. Direct takes every pair. Tree takes distant bodies together, which suits
          millions; the field data RelativeForceError says what that costs in accuracy. Auto takes the
          quicker, and Direct with the Hermite integrator.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="OpeningAngle" label="Opening Angle" command="SetOpeningAngle"
                            number_of_elements="1" default_values="0.5" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0.1" max="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Method" value="1"
                                   inverse="1"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Integrator" value="0"/>
        </Hints>
        <Documentation>
          Tree takes bodies together where their radius is under this fraction of their distance; above 0 and
          at most 1. Smaller is slower and more accurate.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Integrator" label="Integrator" command="SetIntegrator" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Leapfrog"/>
          <Entry value="1" text="Hermite"/>
        </EnumerationDomain>
        <Documentation>
          Leapfrog is of second order and suits many softened bodies. Hermite is of fourth order, fits each
          step to the closest encounter, and suits a few bodies whose orbits must be accurate.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Accuracy" label="Accuracy" command="SetAccuracy" number_of_elements="1"
                            default_values="0.02">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Integrator" value="1"/>
        </Hints>
        <Documentation>
          Hermite's step, as a fraction of the time that the quickest encounter takes; at most 0.5. Halving
          it doubles the steps and divides the error by about 16.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="TrailLength" label="Trail Length" command="SetTrailLength"
                         number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>
          How many frames back each body's line on the Trails port reaches. 0 makes none.
        </Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Bodies">
        <Property name="Mass"/>
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
        <Property name="TrailLength"/>
      </PropertyGroup>
      <PropertyGroup label="Gravity">
        <Property name="GravitationalConstant"/>
        <Property name="Softening"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Method"/>
        <Property name="OpeningAngle"/>
        <Property name="Integrator"/>
        <Property name="Accuracy"/>
      </PropertyGroup>
      <!-- include time -->
      <!-- include device -->
      <!-- include status -->
      <!-- include steps_taken -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="Potential"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
