<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaAdvectParticles" class="vtkKinemaParticleAdvection" label="Advect Particles">
      <Documentation short_help="Carry particles along a flow.">
        Carries seeds along the velocity of a grid or a mesh, steady or unsteady, forward or backward: as tracers, or as
        spheres with inertia. Apply, then press Play. Writes ParticleId, Velocity, Age, ExitPatch and Status: 0 moving,
        1 left the domain, 2 stopped at a wall or a solid, 3 seeded outside, 4 too old, 5 not yet released.
      </Documentation>
      <!-- include flow_input -->
      <!-- include seed_source -->
      <InputProperty name="WindSource" label="Wind Source" command="SetInputConnection" port_index="2" null_on_empty="1">
        <!-- include input_domains -->
        <Hints><Optional/></Hints>
        <Documentation>
          A grid or a mesh with a wind, in the input's coordinates and on its clock. Set Windage too. To choose one,
          right-click the filter in the Pipeline Browser and take Change Input.
        </Documentation>
      </InputProperty>
      <InputProperty name="Surfaces" label="Surfaces" command="SetInputConnection" port_index="3" null_on_empty="1">
        <!-- include input_domains -->
        <Hints><Optional/></Hints>
        <Documentation>
          Polygons, or in a flat flow lines, in one block or many. Wherever a path goes through one, the Crossings port
          gets a point. To choose them, right-click the filter in the Pipeline Browser and take Change Input.
        </Documentation>
      </InputProperty>
      <OutputPort name="Output" index="0"/>
      <OutputPort name="Trails" index="1"/>
      <OutputPort name="Crossings" index="2"/>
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
      <!-- include diffusivity_array -->
      <!-- include anisotropy -->
      <IntVectorProperty name="WallBehavior" label="Wall Behavior" command="SetWallBehavior" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Stop"/>
          <Entry value="1" text="Reflect"/>
          <Entry value="2" text="Slide"/>
        </EnumerationDomain>
        <Documentation>
          What a particle does at a wall, a solid, or a side of a grid that no flow crosses. With Reflect or Slide, a
          random walk rebounds, and a particle on ground that dries floats again when it floods.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Restitution" label="Restitution" command="SetRestitution"
                            number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="WallBehavior" value="1"/>
        </Hints>
        <Documentation>The share of its speed into a wall that a sphere rebounds with.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="TrailLength" label="Trail Length" command="SetTrailLength"
          number_of_elements="1" default_values="0">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>How many frames back the lines on the Trails port reach. 0 makes none.</Documentation>
      </IntVectorProperty>
      <!-- include sampled_arrays -->
      <StringVectorProperty name="IntegratedArrays" label="Integrated Arrays" command="AddIntegratedArray"
                            clean_command="ClearIntegratedArrays" repeat_command="1" number_of_elements_per_command="1"
                            number_of_elements="1" default_values="None" panel_visibility="advanced">
        <KinemaDefaultDomain name="_default"/>
        <ArrayListDomain name="array_list" input_domain_name="any_array">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          The input's arrays to integrate over time along each path, as for a dose. An array a gives a_Integral.
        </Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Arrays">
        <Property name="IntegratedArrays"/>
      </PropertyGroup>
      <!-- include seeds -->
      <!-- include time -->
      <PropertyGroup label="Particles">
        <Property name="TrailLength"/>
        <Property name="Diffusivity"/>
        <Property name="DiffusivityArray"/>
        <Property name="Anisotropy"/>
        <Property name="WallBehavior"/>
        <Property name="Restitution"/>
      </PropertyGroup>
      <!-- include releases -->
      <!-- include inertia -->
      <!-- include wind -->
      <PropertyGroup label="Method">
        <Property name="Integrator"/>
        <Property name="Tolerance"/>
        <Property name="Interpolation"/>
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
        <KinemaDisplay array="Velocity"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
