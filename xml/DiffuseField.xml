<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaDiffuseField" class="vtkKinemaDiffusion" label="Diffuse Field">
      <Documentation short_help="Spread arrays by diffusion."
                     long_help="Solve the heat equation for the arrays of a grid or a mesh, and play the result in time.">
        Spreads heat, a concentration or any other array of a grid or a mesh, in one, two or
        three dimensions. Long durations are cheap. Apply, then press Play.
      </Documentation>
      <!-- include field_input -->
      <!-- include scalars -->
      <DoubleVectorProperty name="Diffusivity" label="Diffusivity" command="AddDiffusivity"
                            clean_command="ClearDiffusivity" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="1">
        <KinemaListDomain name="list"/>
        <Hints>
          <ShowComponentLabels><ComponentLabel component="0" label="Diffusivity"/></ShowComponentLabels>
        </Hints>
        <Documentation>In length squared over time: one number, or one for each array.</Documentation>
      </DoubleVectorProperty>
      <!-- include diffusivity_array -->
      <PropertyGroup label="Arrays">
        <Property name="Scalars"/>
      </PropertyGroup>
      <PropertyGroup label="Diffusion">
        <Property name="Diffusivity"/>
        <Property name="DiffusivityArray"/>
      </PropertyGroup>
      <!-- include conditions -->
      <!-- include time -->
      <!-- include boundaries -->
      <!-- include field_values -->
      <!-- include grid -->
      <!-- include device -->
      <!-- include status -->
      <!-- include steps_taken -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array_property="Scalars" image="Slice"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
