<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaAdvectField" class="vtkKinemaFieldAdvection" label="Advect Field">
      <Documentation short_help="Carry arrays along a flow."
                     long_help="Carry the arrays of a grid or a mesh along its velocity, and play the result in time.">
        Carries dye, heat or any other array of a grid or a mesh along a steady or unsteady
        velocity, forward or backward, with optional diffusion. Apply, then press Play.
      </Documentation>
      <!-- include field_input -->
      <!-- include scalars -->
      <!-- include velocity -->
      <IntVectorProperty name="Scheme" label="Scheme" command="SetScheme" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="MacCormack"/>
          <Entry value="1" text="Semi-Lagrangian"/>
          <Entry value="2" text="Conservative"/>
        </EnumerationDomain>
        <Documentation>
          MacCormack carries values and keeps them sharp. Semi-Lagrangian is the fastest and blurs the most.
          Neither makes a new extreme. Conservative keeps the integral, so values pile up where the flow
          converges.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Interpolation" label="Interpolation" command="SetInterpolation"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Exact"/>
          <Entry value="1" text="Hardware"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Device" value="1"
                                   inverse="1"/>
        </Hints>
        <Documentation>
          Hardware uses the GPU's texture filtering, in which a move under 1/512 of a cell vanishes. Where it
          cannot be used the result is Exact, and the field data KinemaInterpolation says why.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Diffusivity" label="Diffusivity" command="AddDiffusivity"
                            clean_command="ClearDiffusivity" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="0"
                            panel_visibility="advanced">
        <KinemaListDomain name="list"/>
        <Hints>
          <ShowComponentLabels><ComponentLabel component="0" label="Diffusivity"/></ShowComponentLabels>
        </Hints>
        <Documentation>
          How fast the arrays also spread, in length squared over time: one number, or one for each array.
        </Documentation>
      </DoubleVectorProperty>
      <!-- include diffusivity_array -->
      <PropertyGroup label="Arrays">
        <Property name="Scalars"/>
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Scheme"/>
        <Property name="Interpolation"/>
        <Property name="Diffusivity"/>
        <Property name="DiffusivityArray"/>
      </PropertyGroup>
      <!-- include conditions -->
      <!-- include time -->
      <!-- include boundaries -->
      <!-- include field_values -->
      <!-- include grid -->
      <!-- include velocity_frame -->
      <!-- include velocity_units -->
      <!-- include device -->
      <!-- include status -->
      <!-- include steps_taken -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array_property="Scalars" image="Volume"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
