<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaRemoveDivergence" class="vtkKinemaRemoveDivergence" label="Remove Divergence">
      <Documentation short_help="Make a measured or interpolated velocity fit for transport.">
        Replaces the velocity with the nearest one that has no divergence and crosses no wall, under the same name. The field
        data DivergenceBefore and DivergenceAfter are root mean squares. Use it for an incompressible flow, before Steady State or
        the Conservative scheme.
      </Documentation>
      <!-- include field_input -->
      <!-- include velocity -->
      <StringVectorProperty name="Walls" label="Walls" command="AddWall" clean_command="ClearWalls"
                            repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <KinemaListDomain name="list"/>
        <Hints><ShowLabel/></Hints>
        <Documentation>
          Patches, or faces from XMin to ZMax, that no flow may cross. On any other face, flow may cross wherever the input's does.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Openings" label="Openings" command="AddOpening" clean_command="ClearOpenings"
                            repeat_command="1" number_of_elements_per_command="1" number_of_elements="0">
        <KinemaListDomain name="list"/>
        <Hints><ShowLabel/></Hints>
        <Documentation>
          Patches, or faces from XMin to ZMax, that flow may cross even where the input's does not.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="WallSpeed" label="Wall Speed" command="SetWallSpeed" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          Where the input's flow crosses a face no faster than this, that part of the face is a wall. Raise it until only the
          real inlets and outlets are left.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Tolerance" label="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="1e-6" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The divergence allowed, summed over the input, as a fraction of the flow through it.
        </Documentation>
      </DoubleVectorProperty>
      <!-- include precision -->
      <!-- include published_times -->
      <PropertyGroup label="Arrays">
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
      </PropertyGroup>
      <PropertyGroup label="Boundaries">
        <Property name="Walls"/>
        <Property name="Openings"/>
        <Property name="WallSpeed"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Tolerance"/>
        <Property name="Precision"/>
      </PropertyGroup>
      <!-- include boundaries -->
      <!-- include grid -->
      <!-- include velocity_frame -->
      <!-- include velocity_units -->
      <!-- include device -->
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array_property="Velocity" image="Slice"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
