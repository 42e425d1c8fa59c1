<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaParticleConcentration" class="vtkKinemaParticleConcentration" label="Particle Concentration">
      <Documentation short_help="Count particles in cells: the concentration of a plume, or deposition on a wall.">
        Writes the cell arrays Count and Concentration, which is the particles' Weight (else 1 each) in a cell over its
        volume, area or length. On a surface or a line, each particle goes to the nearest cell. Play animates it as the particles move.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="1">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Documentation>
          The cells to count in: a grid, a mesh, a surface or lines, in one block or many. A flat grid gives a map of all the
          particles above and below it.
        </Documentation>
      </InputProperty>
      <InputProperty name="Particles" label="Particles" command="SetInputConnection" port_index="1" null_on_empty="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="1">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Documentation>
          The output of Advect Particles, or any points, in one block or many. Their arrays Weight and Status are read
          if they have them.
        </Documentation>
      </InputProperty>
      <IntVectorProperty name="Statuses" label="Statuses" command="AddStatus" clean_command="ClearStatuses"
                         repeat_command="1" number_of_elements_per_command="1" number_of_elements="1" default_values="0">
        <KinemaListDomain name="list"/>
        <IntRangeDomain name="range" min="0"/>
        <Hints><ShowLabel/></Hints>
        <Documentation>
          Which particles count, by their Status: 0 moving, 1 left, 2 stopped at a wall, 3 seeded outside, 4 too old, 5 not
          yet released. Particles without that array all count.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Coordinates" label="Coordinates" command="SetCoordinates" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Cartesian"/>
          <Entry value="1" text="Longitude Latitude"/>
        </EnumerationDomain>
        <Documentation>
          Longitude Latitude takes X and Y in degrees on a sphere of radius 6,371 km, and Z in metres. Concentration is
          then per square or cubic metre, and longitudes count modulo 360.
        </Documentation>
      </IntVectorProperty>
      <!-- include published_times -->
      <PropertyGroup label="Counting">
        <Property name="Statuses"/>
        <Property name="Coordinates"/>
      </PropertyGroup>
      <!-- include device -->
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <!-- ParaView's Slice of a flat image's cells can vanish once the camera is reset. -->
        <KinemaDisplay array="Concentration" image="Slice" flat="Surface"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
