<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaAdvectParticles" class="vtkKinemaParticleAdvection" label="Advect Particles">
      <Documentation short_help="Carry particles along a flow.">
        Carries seeds along a grid's velocity, steady or unsteady, forward or backward. Apply, then press Play.
        Writes ParticleId, Velocity, Age and Status: 0 moving, 1 left the domain, 2 stopped at a solid, 3
        seeded outside. A particle that stops stays where it stopped.
      </Documentation>
      <!-- include grid_input -->
      <InputProperty name="SeedSource" label="Seed Source" command="SetInputConnection" port_index="1"
                     null_on_empty="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type"><DataType value="vtkDataSet"/></DataTypeDomain>
        <Hints><Optional/></Hints>
        <Documentation>Any dataset, in one block or many: each point is a seed. Without it, seeds fill the fluid.</Documentation>
      </InputProperty>
      <OutputPort name="Output" index="0"/>
      <OutputPort name="Trails" index="1"/>
      <!-- include velocity -->
      <IntVectorProperty name="NumberOfSeeds" label="Number Of Seeds" command="SetNumberOfSeeds"
          number_of_elements="1" default_values="10000">
        <IntRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
        </Hints>
        <Documentation>
          How many seeds fill the fluid when there is no Seed Source. To choose one, right-click the filter
          in the Pipeline Browser and take Change Input.
        </Documentation>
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
      <IntVectorProperty name="Seed" label="Seed" command="SetSeed"
          number_of_elements="1" default_values="0">
        <IntRangeDomain name="range"/>
        <Documentation>The same number gives the same random walk and the same filling.</Documentation>
      </IntVectorProperty>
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
      <StringVectorProperty name="SampledArrays" label="Sampled Arrays" command="AddSampledArray"
                            clean_command="ClearSampledArrays" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="None">
        <KinemaDefaultDomain name="_default"/>
        <ArrayListDomain name="array_list" input_domain_name="any_array">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>The grid's arrays to interpolate at the particles.</Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Arrays">
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
        <Property name="SampledArrays"/>
      </PropertyGroup>
      <PropertyGroup label="Particles">
        <Property name="NumberOfSeeds"/>
        <Property name="InjectionInterval"/>
        <Property name="TrailLength"/>
        <Property name="Diffusivity"/>
        <Property name="Seed"/>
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
