<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaStreamlines" class="vtkKinemaStreamlines" label="Streamlines">
      <Documentation short_help="Draw lines along a flow, from many seeds at once.">
        One line for each seed, along the velocity of a grid or a mesh as it is at the current time. Writes Velocity
        and IntegrationTime on the points, and SeedIds, Status, ExitPatch and ReasonForTermination on the lines. Apply
        Tube to give them width. Play animates them if the flow is unsteady.
      </Documentation>
      <!-- include flow_input -->
      <!-- include seed_source -->
      <!-- include velocity -->
      <!-- include sampled_arrays -->
      <IntVectorProperty name="NumberOfSeeds" label="Number Of Seeds" command="SetNumberOfSeeds"
          number_of_elements="1" default_values="1000">
        <!-- include number_of_seeds -->
      </IntVectorProperty>
      <!-- include seeds -->
      <IntVectorProperty name="Direction" label="Direction" command="SetDirection" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Both"/>
          <Entry value="1" text="Forward"/>
          <Entry value="2" text="Backward"/>
        </EnumerationDomain>
        <Documentation>Which way from its seed a line goes: downstream, upstream, or both as one line.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="MaximumLength" label="Maximum Length" command="SetMaximumLength"
          number_of_elements="1" default_values="none">
        <KinemaDefaultDomain name="_default"/>
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          How far a line goes each way from its seed, in the input's coordinates. 0 means the diagonal of the bounds.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
          number_of_elements="1" default_values="2000">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>How many steps a line takes each way from its seed. Each step adds a point.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="StepLength" label="Step Length" command="SetStepLength"
          number_of_elements="1" default_values="0.5" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The longest step, in cells. Steps are shorter where the flow turns or changes speed.</Documentation>
      </DoubleVectorProperty>
      <!-- include particle_integrator -->
      <!-- include precision -->
      <!-- include published_times -->
      <PropertyGroup label="Lines">
        <Property name="Direction"/>
        <Property name="MaximumLength"/>
        <Property name="MaximumSteps"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Integrator"/>
        <Property name="Tolerance"/>
        <Property name="StepLength"/>
        <Property name="Precision"/>
      </PropertyGroup>
      <!-- include boundaries -->
      <!-- include grid -->
      <!-- include velocity_units -->
      <!-- include patches -->
      <!-- include velocity_frame -->
      <!-- include device -->
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="Velocity"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
