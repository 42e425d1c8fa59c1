<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaSteadyState" class="vtkKinemaSteadyState" label="Steady State">
      <Documentation short_help="Solve for where heat or a concentration settles.">
        Solves steady diffusion, with or without flow and decay, for each field that Conditions names. Beside a field T it
        writes its diffusive flux T_Flux, and the field data T_BoundaryFlux: what enters through each patch. Choose an example
        under Conditions to start from.
      </Documentation>
      <!-- include field_input -->
      <!-- include conditions -->
      <DoubleVectorProperty name="Diffusivity" label="Diffusivity" command="AddDiffusivity"
                            clean_command="ClearDiffusivity" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="1">
        <KinemaListDomain name="list"/>
        <Hints>
          <ShowComponentLabels><ComponentLabel component="0" label="Diffusivity"/></ShowComponentLabels>
        </Hints>
        <Documentation>The diffusivity, or for heat the conductivity: one number, or one for each field.</Documentation>
      </DoubleVectorProperty>
      <!-- include diffusivity_array -->
      <!-- include optional_velocity -->
      <IntVectorProperty name="Association" label="Association" command="SetAssociation" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Points"/>
          <Entry value="2" text="Cells"/>
        </EnumerationDomain>
        <Documentation>
          Where the fields are. Auto follows an input array of the same name, or else the arrays that the problem reads.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Tolerance" label="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="1e-6" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The error allowed, as a fraction of the field's range, and the imbalance allowed, as a fraction of what passes through.
        </Documentation>
      </DoubleVectorProperty>
      <!-- include precision -->
      <!-- include published_times -->
      <PropertyGroup label="Diffusion">
        <Property name="Diffusivity"/>
        <Property name="DiffusivityArray"/>
      </PropertyGroup>
      <PropertyGroup label="Flow">
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Association"/>
        <Property name="Tolerance"/>
        <Property name="Precision"/>
      </PropertyGroup>
      <!-- include boundaries -->
      <!-- include field_values -->
      <!-- include grid -->
      <!-- include velocity_frame -->
      <!-- include velocity_units -->
      <!-- include device -->
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay image="Slice"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
