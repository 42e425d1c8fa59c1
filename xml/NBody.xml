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
      <StringVectorProperty name="SofteningArray" label="Softening Array" command="SetInputArrayToProcess"
                            number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                            default_values="7;0;0;0;None">
        <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          A softening length for each body, in place of Softening. A pair takes the larger of its two.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="ExternalPotential" label="External Potential" command="SetExternalPotential"
                            number_of_elements="1" default_values="">
        <Hints>
          <Widget type="multi_line"/>
        </Hints>
        <Documentation>
          A potential that pulls every body, such as a galaxy's halo. One statement a line, in x, y, z and t,
          and the last is phi = ..., the energy per unit mass. For example, r = sqrt(x^2 + y^2 + z^2) and then
          phi = -ln(1 + r)/r. It counts in Potential and in the energies.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Collisions" label="Collisions" command="SetCollisions" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="None"/>
          <Entry value="1" text="Merge"/>
        </EnumerationDomain>
        <Documentation>
          With Merge, bodies that touch become one, keeping mass, momentum and volume. The lighter stays in the
          output with Mass 0, and MergedInto holds the other's index.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Radius" label="Radius" command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" default_values_delimiter=";"
                            default_values="8;0;0;0;(automatic)">
        <KinemaDefaultDomain name="_default"/>
        <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Collisions" value="1"/>
        </Hints>
        <Documentation>
          The bodies' radii; None gives each Body Radius. The default is the array with a name such as radius.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="BodyRadius" label="Body Radius" command="SetBodyRadius" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Collisions" value="1"/>
        </Hints>
        <Documentation>Every body's radius, where Radius names no array.</Documentation>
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
          <Entry value="2" text="Wisdom-Holman"/>
        </EnumerationDomain>
        <Documentation>
          Leapfrog is of second order and suits many softened bodies. Hermite is of fourth order, fits each
          step to the closest encounter, and suits a few bodies whose orbits must be accurate.
          Wisdom-Holman suits long runs of planets and asteroids round one heavy body.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Stepping" label="Stepping" command="SetStepping" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Shared"/>
          <Entry value="1" text="Individual"/>
        </EnumerationDomain>
        <Documentation>
          Shared gives every body the step that the quickest needs. With Individual each takes its own
          power-of-two step, so a tight pair or a dense core does not slow the rest.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Accuracy" label="Accuracy" command="SetAccuracy" number_of_elements="1"
                            default_values="0.02">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="CompositeDecorator">
            <Expression type="or">
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Integrator" value="1"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Stepping" value="1"/>
            </Expression>
          </PropertyWidgetDecorator>
        </Hints>
        <Documentation>
          Hermite's step, as a fraction of the time that the quickest encounter takes; at most 0.5. It also
          scales Leapfrog's Individual steps. Halving it doubles the steps, and divides Hermite's error by
          about 16 and Leapfrog's by about 4.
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
        <Property name="SofteningArray"/>
        <Property name="ExternalPotential"/>
      </PropertyGroup>
      <PropertyGroup label="Mergers">
        <Property name="Collisions"/>
        <Property name="Radius"/>
        <Property name="BodyRadius"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Method"/>
        <Property name="OpeningAngle"/>
        <Property name="Integrator"/>
        <Property name="Stepping"/>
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
