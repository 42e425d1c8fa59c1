<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaFTLE" class="vtkKinemaFTLE" label="FTLE">
      <Documentation short_help="Show where a flow pulls particles apart.">
        The finite-time Lyapunov exponent from the current time, as the arrays FTLE and FlowMap: on the points of the
        Seed Source if there is one, else of the mesh, or for a grid on an image. Its
        ridges repel particles, or attract them if Duration is negative. Where a particle stops before the
        end, FTLE and vtkValidPointMask are 0: shorten Duration, or make the faces Periodic. Play animates
        it if the flow is unsteady.
      </Documentation>
      <!-- include flow_input -->
      <!-- include seed_source -->
      <!-- include velocity -->
      <DoubleVectorProperty name="Duration" label="Duration" command="SetDuration"
          number_of_elements="1" default_values="none">
        <KinemaDefaultDomain name="_default"/>
        <DoubleRangeDomain name="range"/>
        <Documentation>How long particles are followed. Negative shows attracting ridges.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Refinement" label="Refinement" command="SetRefinement"
          number_of_elements="1" default_values="1">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>Output cells for each of a grid's, along each axis.</Documentation>
      </IntVectorProperty>
      <!-- include particle_integrator -->
      <!-- include steps -->
      <!-- include published_times -->
      <PropertyGroup label="Arrays">
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
      </PropertyGroup>
      <PropertyGroup label="Exponent">
        <Property name="Duration"/>
        <Property name="Refinement"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Integrator"/>
        <Property name="Tolerance"/>
        <Property name="TimeStep"/>
        <Property name="Precision"/>
      </PropertyGroup>
      <!-- include boundaries -->
      <!-- include grid -->
      <!-- include velocity_units -->
      <!-- include patches -->
      <!-- include velocity_frame -->
      <!-- include device -->
      <!-- include status -->
      <!-- include steps_taken -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="FTLE" image="Slice"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
