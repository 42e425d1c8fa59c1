<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaAdvectParticles" class="vtkKinemaParticleAdvection" label="Advect Particles">
      <Documentation short_help="Carry particles along a flow.">
        Carries seeds along the velocity of a grid or a mesh, steady or unsteady, forward or backward. Apply, then
        press Play. Writes ParticleId, Velocity, Age, ExitPatch and Status: 0 moving, 1 left the domain, 2 stopped
        at a solid, 3 seeded outside. A particle that stops stays where it stopped.
      </Documentation>
      <!-- include flow_input -->
      <!-- include seed_source -->
      <OutputPort name="Output" index="0"/>
      <OutputPort name="Trails" index="1"/>
      <!-- include velocity -->
      <IntVectorProperty name="NumberOfSeeds" label="Number Of Seeds" command="SetNumberOfSeeds"
          number_of_elements="1" default_values="10000">
        <!-- include number_of_seeds -->
      </IntVectorProperty>
      <!-- include particle_integrator -->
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
      <DoubleVectorProperty name="Diffusivity" label="Diffusivity" command="SetDiffusivity"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>Of a random walk, in length squared over time. 0 makes none.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="InjectionInterval" label="Injection Interval" command="SetInjectionInterval"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The time between releases of the seeds. 0 releases them once.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="TrailLength" label="Trail Length" command="SetTrailLength"
          number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>How many frames back the lines on the Trails port reach. 0 makes none.</Documentation>
      </IntVectorProperty>
      <!-- include sampled_arrays -->
      <!-- include seeds -->
      <PropertyGroup label="Particles">
        <Property name="InjectionInterval"/>
        <Property name="TrailLength"/>
        <Property name="Diffusivity"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Integrator"/>
        <Property name="Tolerance"/>
        <Property name="Interpolation"/>
      </PropertyGroup>
      <!-- include time -->
      <!-- include boundaries -->
      <!-- include grid -->
      <!-- include velocity_units -->
      <!-- include patches -->
      <!-- include device -->
      <!-- include status -->
      <!-- include steps_taken -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="Velocity"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
